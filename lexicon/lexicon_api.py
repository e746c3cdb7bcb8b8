"""Whole lexicons over REST: their settings, copies and files, and their clues in a document."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.models import Analysis, Document
from corpora.text.parse import Parse
from lexicon.blinding import seen, sets_of
from lexicon.clues import POLARITIES, Matcher
from lexicon.entries import api as entries_api
from lexicon.formats.files import FORMATS
from lexicon.lexicons import (
    change_lexicon,
    clues_of,
    copy_lexicon,
    delete_lexicon,
    lexicons_named,
    make_default,
)
from lexicon.models import Lexicon
from lexicon.starter import start_lexicon
from lexicon.transfer import LIST_STRENGTHS, export_lexicon, lexicon_import_order
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.accounts.projects import MAX_NAME, slug_of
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
    sets = serializers.SerializerMethodField()
    entries = serializers.SerializerMethodField()

    class Meta(LexiconSerializer.Meta):
        fields = [*LexiconSerializer.Meta.fields, "entries", "sets"]

    def get_sets(self, lexicon: Lexicon) -> list[str]:
        return [each.name for each in sets_of(lexicon, self._blind(lexicon))]

    def get_entries(self, lexicon: Lexicon) -> int:
        return seen(lexicon.entries.all(), self._blind(lexicon)).count()

    def _blind(self, lexicon: Lexicon) -> bool:
        """Only curators get an answer that is made without the request."""
        return "request" in self.context and self.context["request"].user.blind_in(lexicon.project)


class LexiconNameSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=MAX_NAME)


class NewLexiconSerializer(LexiconNameSerializer):
    project = serializers.CharField(help_text="The project's slug.")
    description = serializers.CharField(default="", allow_blank=True)
    from_starter = serializers.BooleanField(
        default=False, help_text="Fill it with a fresh copy of the starter lexicon."
    )


class LexiconUpdateSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, max_length=MAX_NAME)
    description = serializers.CharField(required=False, allow_blank=True)


class LexiconImportSerializer(serializers.Serializer):
    project = serializers.CharField(help_text="The project's slug.")
    name = serializers.CharField(help_text="The lexicon to add to, which is created if it is new.")
    file = serializers.FileField(allow_empty_file=True, help_text="A .tff file, a table or a word list.")
    strength = serializers.ChoiceField(
        LIST_STRENGTHS, default="", allow_blank=True, help_text="If the file gives none. Default: weak."
    )
    polarity = serializers.ChoiceField(POLARITIES, default="", allow_blank=True, help_text="If the file gives none.")
    set = serializers.CharField(default="", allow_blank=True, help_text="A set that all the file's entries join.")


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

    @extend_schema(request=NewLexiconSerializer, responses={201: LexiconDetailSerializer})
    def post(self, request: Request) -> Response:
        body = self.body(NewLexiconSerializer)
        lexicon = start_lexicon(fetch_project(self.user, body.pop("project"), Role.CURATOR), **body)
        return Response(LexiconDetailSerializer(lexicon).data, status=201)


class OneLexicon(Detail):
    queryset = Lexicon.objects.select_related("project")
    serializer_class = LexiconDetailSerializer

    @extend_schema(request=LexiconUpdateSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        lexicon = fetch(self.user, Lexicon, Role.CURATOR, pk=pk)
        values = {"name": lexicon.name, "description": lexicon.description} | self.body(LexiconUpdateSerializer)
        return Response(LexiconDetailSerializer(change_lexicon(lexicon, author=self.user, **values)).data)

    def delete(self, request: Request, pk: int) -> Response:
        """Delete the lexicon and its history for good. Models keep their own copies of its clues."""
        delete_lexicon(fetch(self.user, Lexicon, Role.CURATOR, pk=pk))
        return Response(status=204)


class Copies(Endpoint):
    @extend_schema(request=LexiconNameSerializer, responses={201: LexiconDetailSerializer})
    def post(self, request: Request, pk: int) -> Response:
        lexicon = fetch(self.user, Lexicon, Role.CURATOR, pk=pk)
        copy = copy_lexicon(lexicon, author=self.user, **self.body(LexiconNameSerializer))
        return Response(LexiconDetailSerializer(copy).data, status=201)


class Export(Endpoint):
    suffix_written = ""

    @extend_schema(parameters=[entries_api.EntryFilter], responses={(200, "text/*"): str})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """The lexicon as a file, or the entries of it that the filters leave."""
        lexicon, filters = fetch(self.user, Lexicon, pk=pk), self.query(entries_api.EntryFilter)
        self.refuse_unknown_filters()
        suffix, blind = self.suffix_written, self.user.blind_in(lexicon.project)
        chunks, _ = export_lexicon(lexicon, suffix, blind=blind, **filters)
        disposition = content_disposition_header(True, f"{slug_of(lexicon.name) or 'lexicon'}.{suffix}")
        return HttpResponse(
            chunks, content_type=FORMATS[suffix].content_type, headers={"Content-Disposition": disposition}
        )


class Imports(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=LexiconImportSerializer, responses=starts_job)
    def post(self, request: Request) -> Response:
        body = self.body(LexiconImportSerializer)
        project = fetch_project(self.user, body.pop("project"), Role.CURATOR)
        file = body.pop("file")
        order = lexicon_import_order(lexicon=body.pop("name"), file_name=file.name, **body)
        return accepted(enqueue(order, project=project, user=self.user, upload=file))


class Default(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Make this the lexicon that is used when none is named."""
        make_default(fetch(self.user, Lexicon, Role.CURATOR, pk=pk))
        return Response(status=204)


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
        matches = Matcher(clues_of(lexicons, blind=self.user.blind_in(document.corpus.project))).matches(parse)
        return Response([match.as_draft(parse).as_span() for sentence in matches for match in sentence])
