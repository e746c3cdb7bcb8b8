from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.corpora import SelectionSerializer
from lexicon.bootstrapping.guards import GUARDS
from lexicon.bootstrapping.methods import METHODS
from lexicon.bootstrapping.ordering import WORDS, bootstrap_order, check_seeds
from lexicon.bootstrapping.seeds import suggested_seeds, suggestion_order
from lexicon.models import BootstrapRun, Candidate, SeedSuggestion
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.jobs.api import JobDetailSerializer, accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Blinding, Detail, Endpoint, ProjectFilter, ProjectListing


def _words(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), **options)


class CandidateSerializer(serializers.ModelSerializer):
    class Meta:
        model = Candidate
        fields = ["rank", "word", "pos", "score", "round", "uses", "patterns"]


class RunSerializer(serializers.ModelSerializer):
    project = serializers.CharField(source="project.slug")

    class Meta:
        model = BootstrapRun
        fields = ["id", "project", "method", "data", "parameters", "missing_seeds", "statistics", "created_at"]


class RunDetailSerializer(Blinding, RunSerializer):
    withheld = {"verdicts": None}
    candidates = CandidateSerializer(many=True)

    class Meta(RunSerializer.Meta):
        fields = [*RunSerializer.Meta.fields, "labels_seen", "verdicts", "candidates"]


class NewSuggestionSerializer(SelectionSerializer):
    project = serializers.CharField(help_text="The project's slug.")


class SeedsSerializer(NewSuggestionSerializer):
    seeds = _words(required=False, help_text="Default: the 2003 paper's.")
    rivals = serializers.ListField(child=_words(), required=False, help_text="For Basilisk: each rival's seeds.")


class CheckedSeedsSerializer(serializers.Serializer):
    found_seeds = _words()
    lacking_seeds = _words()


class NewRunSerializer(SeedsSerializer):
    method = serializers.ChoiceField(list(METHODS), required=False)
    words = serializers.IntegerField(default=WORDS)
    pos = _words(required=False, help_text="`noun` (the default), `adj` or `verb`.")
    verdicts = serializers.CharField(required=False, help_text="`current` (the default), `none` or a run's id.")
    unguarded = serializers.BooleanField(default=False, help_text="Guards that are not given take the papers' values.")

    def get_fields(self) -> dict[str, serializers.Field]:
        fields: dict[type, Any] = {int: serializers.IntegerField, float: serializers.FloatField}
        guards = {name: fields[guard.kind](required=False, help_text=guard.label) for name, guard in GUARDS.items()}
        return super().get_fields() | guards


class StartedRunSerializer(JobDetailSerializer):
    lacking_seeds = _words(help_text="Seeds that the documents do not have.")

    class Meta(JobDetailSerializer.Meta):
        fields = [*JobDetailSerializer.Meta.fields, "lacking_seeds"]


class SeedSuggestionSerializer(serializers.ModelSerializer):
    seeds = serializers.SerializerMethodField(help_text="The first 20 of `nouns`.")

    class Meta:
        model = SeedSuggestion
        fields = ["id", "data", "sentences", "subjective", "seeds", "nouns", "labels_seen"]

    def get_seeds(self, suggestion: SeedSuggestion) -> list[str]:
        return suggested_seeds(suggestion)


class RunFilter(ProjectFilter):
    method = serializers.ChoiceField(list(METHODS), required=False)


class Runs(ProjectListing):
    filters = RunFilter
    queryset = BootstrapRun.objects.brief().select_related("project")
    serializer_class = RunSerializer

    @extend_schema(request=NewRunSerializer, responses={202: StartedRunSerializer})
    def post(self, request: Request) -> Response:
        """Start bootstrapping. The job's result has the id of the `run`."""
        body = self.body(NewRunSerializer)
        project = fetch_project(self.user, body.pop("project"), Role.CURATOR)
        order = bootstrap_order(project, **body)
        response = accepted(enqueue(order, project=project, user=self.user))
        response.data["lacking_seeds"] = order.params["lacking_seeds"]
        return response


class OneRun(Detail):
    queryset = BootstrapRun.objects.select_related("project")
    serializer_class = RunDetailSerializer


class SeedCheck(Endpoint):
    stores_nothing = True

    @extend_schema(request=SeedsSerializer, responses=CheckedSeedsSerializer)
    def post(self, request: Request) -> Response:
        """Say which seeds the documents have, without starting a run."""
        body = self.body(SeedsSerializer)
        return Response(check_seeds(fetch_project(self.user, body.pop("project"), Role.CURATOR), **body))


class SeedSuggestions(Endpoint):
    @extend_schema(request=NewSuggestionSerializer, responses=starts_job)
    def post(self, request: Request) -> Response:
        """Look for nouns that go with subjective sentences. The job's result has the id of the `suggestion`."""
        body = self.body(NewSuggestionSerializer)
        project = fetch_project(self.user, body.pop("project"), Role.CURATOR)
        return accepted(enqueue(suggestion_order(project, **body), project=project, user=self.user))


class OneSeedSuggestion(Endpoint):
    @extend_schema(responses=SeedSuggestionSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(SeedSuggestionSerializer(fetch(self.user, SeedSuggestion, Role.CURATOR, pk=pk)).data)
