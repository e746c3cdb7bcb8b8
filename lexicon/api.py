from typing import Any

from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.models import Analysis, Document
from corpora.text.parse import Parse
from lexicon import agreement_api
from lexicon.bootstrapping import api as bootstrap_api
from lexicon.clues import POLARITIES, STRENGTHS, TAGS, Matcher
from lexicon.concordance import api as concordance_api
from lexicon.lexicons import clues_of, entries_of, lexicons_named, make_default
from lexicon.models import Entry, Lexicon
from lexicon.review import api as review_api
from lexicon.transfer import lexicon_import_order
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.accounts.projects import named
from subjsite.errors import Refusal
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Detail, Endpoint, ProjectFilter, ProjectListing


class LexiconSerializer(serializers.ModelSerializer):
    project = serializers.CharField(source="project.slug")

    class Meta:
        model = Lexicon
        fields = ["id", "project", "name", "description", "is_default"]


class LexiconDetailSerializer(LexiconSerializer):
    sets = serializers.SlugRelatedField[Any](slug_field="name", many=True, read_only=True)
    entries = serializers.IntegerField(source="entries.count")

    class Meta(LexiconSerializer.Meta):
        fields = [*LexiconSerializer.Meta.fields, "entries", "sets"]


class EntrySerializer(serializers.ModelSerializer):
    sets = serializers.SerializerMethodField()

    class Meta:
        model = Entry
        fields = ["id", "text", "pos", "words", "strength", "polarity", "sets"]

    def get_sets(self, entry: Entry) -> list[str]:
        return [member.set.name for member in entry.memberships.all()]


class EntryFilter(serializers.Serializer):
    q = serializers.CharField(required=False, allow_blank=True, help_text="Part of a word.")
    pos = serializers.ChoiceField(list(TAGS), required=False, allow_blank=True)
    strength = serializers.ChoiceField(STRENGTHS, required=False, allow_blank=True)
    polarity = serializers.ChoiceField(POLARITIES, required=False, allow_blank=True)
    set = serializers.CharField(required=False, allow_blank=True)


class LexiconImportSerializer(serializers.Serializer):
    project = serializers.CharField(help_text="The project's slug.")
    name = serializers.CharField(help_text="The lexicon to add to, which is created if it is new.")
    file = serializers.FileField(allow_empty_file=True, help_text="A .tff file.")


class ClueFilter(serializers.Serializer):
    lexicon = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Names. Default: the project's."
    )


class ClueSerializer(serializers.Serializer):
    type = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    attributes = serializers.DictField()


class LexiconFilter(ProjectFilter):
    name = serializers.CharField(required=False)


class Lexicons(ProjectListing):
    filters = LexiconFilter
    queryset = Lexicon.objects.select_related("project")
    serializer_class = LexiconSerializer


class OneLexicon(Detail):
    queryset = Lexicon.objects.select_related("project")
    serializer_class = LexiconDetailSerializer


class Imports(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=LexiconImportSerializer, responses=starts_job)
    def post(self, request: Request) -> Response:
        body = self.body(LexiconImportSerializer)
        project = fetch_project(self.user, body["project"], Role.CURATOR)
        order = lexicon_import_order(lexicon=body["name"], file_name=body["file"].name)
        return accepted(enqueue(order, project=project, user=self.user, upload=body["file"]))


class Default(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Make this the lexicon that is used when none is named."""
        make_default(fetch(self.user, Lexicon, Role.CURATOR, pk=pk))
        return Response(status=204)


class Entries(Endpoint):
    @extend_schema(parameters=[EntryFilter], responses=EntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        lexicon, filters = fetch(self.user, Lexicon, pk=pk), self.query(EntryFilter)
        if filters.get("set"):
            named(lexicon.sets.all(), filters["set"], field="set")
        return self.page(entries_of(lexicon, **filters), EntrySerializer)


class Clues(Endpoint):
    pagination_class = None

    @extend_schema(parameters=[ClueFilter], responses=ClueSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Where a lexicon's clues stand in an analysed document."""
        document = fetch(self.user, Document.objects.select_related("corpus__project"), pk=pk)
        lexicons = lexicons_named(document.corpus.project, self.query(ClueFilter)["lexicon"])
        if not (analysis := Analysis.objects.filter(document=document).first()):
            raise Refusal("This document has not been analysed yet, so its clues cannot be found.")
        parse = Parse.from_bytes(document.text, analysis.parse)
        matches = Matcher(clues_of(lexicons)).matches(parse)
        return Response([match.as_draft(parse).as_span() for sentence in matches for match in sentence])


urlpatterns = [
    path("lexicons/", Lexicons.as_view()),
    path("lexicons/imports/", Imports.as_view()),
    path("lexicons/<int:pk>/", OneLexicon.as_view()),
    path("lexicons/<int:pk>/default/", Default.as_view()),
    path("lexicons/<int:pk>/entries/", Entries.as_view()),
    path("documents/<int:pk>/clues/", Clues.as_view(), name="clues"),
    path("projects/<str:slug>/concordance/", concordance_api.Hits.as_view()),
    path("projects/<str:slug>/concordance.csv", concordance_api.Download.as_view(), name="concordance-csv"),
    path("projects/<str:slug>/concordance/labels/", concordance_api.Labels.as_view()),
    path("projects/<str:slug>/judgements/agreement/", agreement_api.JudgementAgreement.as_view()),
    path("bootstrap-runs/", bootstrap_api.Runs.as_view()),
    path("bootstrap-runs/seed-check/", bootstrap_api.SeedCheck.as_view()),
    path("seed-suggestions/", bootstrap_api.SeedSuggestions.as_view()),
    path("seed-suggestions/<int:pk>/", bootstrap_api.OneSeedSuggestion.as_view()),
    path("bootstrap-runs/<int:pk>/", bootstrap_api.OneRun.as_view(), name="bootstrap-run-json"),
    *review_api.urlpatterns,
    path("", include("lexicon.senses.api")),
]
