"""Senses and their labels over REST."""

from django.http import HttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.agreement.measuring import fetch_measurable
from corpora.models import Corpus
from lexicon.senses import serializers
from lexicon.senses.census import add_tagged_senses, collapsed_counts
from lexicon.senses.exchange import export_labels, sense_import_order
from lexicon.senses.names import Name
from lexicon.senses.resources import resource_order
from lexicon.senses.showing import give_label, senses_of, word_rows
from subjsite.accounts.access import fetch, fetch_project, require
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Endpoint
from subjsite.spreadsheets import as_csv


class Words(Endpoint):
    @extend_schema(parameters=[serializers.SenseWordFilter], responses=serializers.SenseWordSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        rows = word_rows(fetch_project(self.user, slug), self.user, **self.query(serializers.SenseWordFilter))
        return self.page(rows, serializers.SenseWordSerializer)


class Senses(Endpoint):
    @extend_schema(parameters=[serializers.SenseFilter], responses=serializers.SenseSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """A word's senses, with the labels that you may see."""
        senses = senses_of(fetch_project(self.user, slug), self.user, **self.query(serializers.SenseFilter))
        return self.page(senses, serializers.SenseSerializer)


class Labels(Endpoint):
    @extend_schema(request=serializers.SenseLabelSerializer, responses=serializers.SenseSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Set your label for a sense, or gold's."""
        project, body = fetch_project(self.user, slug, Role.ANNOTATOR), self.body(serializers.SenseLabelSerializer)
        if body["gold"]:
            require(self.user, project.pk, Role.CURATOR)
        sense = give_label(project, self.user, Name.of(body["key"], body["word"]), body["label"], gold=body["gold"])
        return Response(serializers.SenseSerializer(sense).data)


class Download(Endpoint):
    @extend_schema(parameters=[serializers.SenseExportFilter], responses={(200, "text/csv"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        project, query = fetch_project(self.user, slug), self.query(serializers.SenseExportFilter)
        self.refuse_unknown_filters()
        return HttpResponse(
            as_csv(export_labels(project, self.user, **query)),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, "sense-labels.csv")},
        )


class Imports(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=serializers.SenseImportSerializer, responses=starts_job)
    def post(self, request: Request, slug: str) -> Response:
        project, body = fetch_project(self.user, slug, Role.CURATOR), self.body(serializers.SenseImportSerializer)
        order = sense_import_order(file_name=body["file"].name, rater=body["rater"])
        return accepted(enqueue(order, project=project, user=self.user, upload=body["file"]))


class Resources(Endpoint):
    @extend_schema(request=serializers.SenseResourceSerializer, responses=starts_job)
    def post(self, request: Request, slug: str) -> Response:
        """Add WordNet, or SemCor as a corpus."""
        project = fetch_project(self.user, slug, Role.MANAGER)
        order = resource_order(**self.body(serializers.SenseResourceSerializer))
        return accepted(enqueue(order, project=project, user=self.user))


class Collapsed(Endpoint):
    @extend_schema(parameters=[serializers.WordSearch], responses=serializers.CollapsedCorpusSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The corpus's sense tags as subjective and objective. `q` narrows `words`, not the totals."""
        corpus, query = fetch_measurable(self.user, pk), self.query(serializers.WordSearch)
        self.refuse_unknown_filters()
        return Response(collapsed_counts(corpus, **query))

    @extend_schema(request=serializers.TaggedWordSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Offer for labelling the senses that the corpus tags a word with."""
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        add_tagged_senses(corpus, **self.body(serializers.TaggedWordSerializer))
        return Response(status=204)


urlpatterns = [
    path("projects/<str:slug>/senses/", Senses.as_view()),
    path("projects/<str:slug>/senses/words/", Words.as_view()),
    path("projects/<str:slug>/senses/labels/", Labels.as_view()),
    path("projects/<str:slug>/senses/labels.csv", Download.as_view(), name="sense-labels-csv"),
    path("projects/<str:slug>/senses/imports/", Imports.as_view()),
    path("projects/<str:slug>/senses/resources/", Resources.as_view()),
    path("corpora/<int:pk>/senses/", Collapsed.as_view()),
]
