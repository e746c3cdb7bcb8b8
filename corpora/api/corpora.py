from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.analysis import analysis_order
from corpora.layers import create_corpus
from corpora.models import Corpus
from corpora.records import SPLITS
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Detail, Endpoint, ProjectFilter, ProjectListing


class CorpusSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    project = serializers.CharField(source="project.slug", help_text="The project's slug.")
    name = serializers.CharField(max_length=100)


class SelectionSerializer(serializers.Serializer):
    """The documents that a job reads."""

    corpora = serializers.ListField(child=serializers.CharField(), max_length=100, help_text="Names of corpora.")
    subsets = serializers.ListField(child=serializers.CharField(), max_length=100, default=list)
    split = serializers.ChoiceField(SPLITS, default="", allow_blank=True)


class CorpusFilter(ProjectFilter):
    name = serializers.CharField(required=False)


class Corpora(ProjectListing):
    filters = CorpusFilter
    queryset = Corpus.objects.select_related("project")
    serializer_class = CorpusSerializer

    @extend_schema(responses={201: CorpusSerializer})
    def post(self, request: Request) -> Response:
        body = self.body(CorpusSerializer)
        project = fetch_project(self.user, body["project"]["slug"], Role.CURATOR)
        return Response(CorpusSerializer(create_corpus(project=project, name=body["name"])).data, status=201)


class OneCorpus(Detail):
    queryset = Corpus.objects.select_related("project")
    serializer_class = CorpusSerializer


class Analyses(Endpoint):
    @extend_schema(request=None, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        """Parse the documents that have not been parsed yet."""
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        return accepted(enqueue(analysis_order(corpus), project=corpus.project, user=self.user))
