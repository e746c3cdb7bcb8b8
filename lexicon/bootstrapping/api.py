from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.corpora import SelectionSerializer
from lexicon.bootstrapping import running
from lexicon.bootstrapping.methods import METHODS
from lexicon.models import BootstrapRun, Candidate
from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Detail, ProjectFilter, ProjectListing


class CandidateSerializer(serializers.ModelSerializer):
    class Meta:
        model = Candidate
        fields = ["rank", "word", "score", "round", "uses", "patterns"]


class RunSerializer(serializers.ModelSerializer):
    project = serializers.CharField(source="project.slug")

    class Meta:
        model = BootstrapRun
        fields = ["id", "project", "method", "data", "parameters", "missing_seeds", "statistics", "created_at"]


class RunDetailSerializer(RunSerializer):
    candidates = CandidateSerializer(many=True)

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "candidates"]


class NewRunSerializer(SelectionSerializer):
    project = serializers.CharField(help_text="The project's slug.")
    method = serializers.ChoiceField(list(METHODS), required=False)
    seeds = serializers.ListField(child=serializers.CharField(), required=False, help_text="Default: the 2003 paper's.")
    words = serializers.IntegerField(default=running.WORDS)
    min_patterns = serializers.IntegerField(default=running.MIN_PATTERNS)
    max_nouns = serializers.IntegerField(default=running.MAX_NOUNS)


class RunFilter(ProjectFilter):
    method = serializers.ChoiceField(list(METHODS), required=False)


class Runs(ProjectListing):
    filters = RunFilter
    queryset = BootstrapRun.objects.select_related("project")
    serializer_class = RunSerializer

    @extend_schema(request=NewRunSerializer, responses=starts_job)
    def post(self, request: Request) -> Response:
        """Start bootstrapping. The job's result has the id of the `run`."""
        body = self.body(NewRunSerializer)
        project = fetch_project(self.user, body.pop("project"), Role.CURATOR)
        return accepted(enqueue(running.bootstrap_order(project, **body), project=project, user=self.user))


class OneRun(Detail):
    queryset = BootstrapRun.objects.select_related("project")
    serializer_class = RunDetailSerializer
