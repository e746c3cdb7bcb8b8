"""Experiments over REST."""

from django.http import HttpResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifiers.algorithms.scores import INTERVALS
from classifiers.experiments.running import PAPERS, experiment_order
from classifiers.experiments.views import fetch_experiment
from classifiers.models import Experiment
from corpora.api.corpora import SelectionSerializer
from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.files import file_response
from subjsite.rest.views import Blinding, Endpoint, ProjectListing
from subjsite.table_files import csv_of, latex_of
from subjsite.tables import Table, tables_named


def _names(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), max_length=100, default=list, help_text=help_text)


class NewExperimentSerializer(SelectionSerializer):
    project = serializers.CharField(help_text="The project's slug.")
    name = serializers.CharField(help_text=" or ".join(PAPERS))
    lexicons = _names("Without any, the project's default.")
    sense_corpora = _names("Where akkaya2009 gets its sense tags. Without any, from `corpora`.")
    scored_subsets = _names("Documents outside these are learned from, but not scored.")
    features = _names(f"For riloff2003: {', '.join(PAPERS['riloff2003'].features)}. Without any, all.")
    folds = serializers.IntegerField(default=None, allow_null=True, help_text="Null means as many as the paper has.")
    seed = serializers.IntegerField(default=0)


class ExperimentSerializer(Blinding):
    withheld = {"parameters": {}}
    project = serializers.CharField(source="project.slug")

    class Meta:
        model = Experiment
        fields = ["id", "project", "name", "data", "parameters", "seed", "created_at"]


class TableCellSerializer(serializers.Serializer):
    value = serializers.JSONField(help_text="A name, a count, or a figure: `value`, `interval`, `count` and `reason`.")
    shown = serializers.CharField(allow_blank=True, help_text="What pages print in its place, such as `< 0.001`.")


class TableSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    headings = serializers.ListField(child=serializers.CharField(allow_blank=True))
    rows = serializers.ListField(child=TableCellSerializer(many=True))
    names = serializers.IntegerField(help_text="How many columns, from the left, say what a row is about.")
    notes = serializers.ListField(child=serializers.CharField())
    missing = serializers.CharField(allow_blank=True, help_text="Why it has no rows, and how to get them.")


class ExperimentTablesSerializer(ExperimentSerializer):
    tables = TableSerializer(many=True)

    class Meta(ExperimentSerializer.Meta):
        fields = [*ExperimentSerializer.Meta.fields, "tables", "notes"]


class ExperimentTableFilter(serializers.Serializer):
    table = serializers.CharField(default="", allow_blank=True, help_text="One table's `name`. Without it, all.")


class Experiments(ProjectListing):
    queryset = Experiment.objects.select_related("project").defer("tables", "notes")
    serializer_class = ExperimentSerializer

    @extend_schema(request=NewExperimentSerializer, responses=starts_job)
    def post(self, request: Request) -> Response:
        """Run a paper's experiment. The job's result has the id of the `experiment`."""
        body = self.body(NewExperimentSerializer)
        project = fetch_project(self.user, body.pop("project"), Role.CURATOR)
        return accepted(enqueue(experiment_order(project, **body), project=project, user=self.user))


class OneExperiment(Endpoint):
    @extend_schema(responses=ExperimentTablesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Its tables. A blind annotator gets 403."""
        return Response(ExperimentTablesSerializer(fetch_experiment(self.user, pk)).data)


class Download(Endpoint):
    def tables(self, pk: int) -> tuple[list[Table], str]:
        """And their file's name, without its suffix."""
        found, name = fetch_experiment(self.user, pk), self.query(ExperimentTableFilter)["table"]
        return tables_named(found.laid_out(), name), f"{found.name}-{pk}-{name}".rstrip("-")


class ExperimentCsv(Download):
    @extend_schema(parameters=[ExperimentTableFilter], responses={(200, "text/csv"): str})
    def get(self, request: Request, pk: int) -> HttpResponse:
        tables, name = self.tables(pk)
        return file_response(csv_of(tables), f"{name}.csv")


class ExperimentLatex(Download):
    @extend_schema(parameters=[ExperimentTableFilter], responses={(200, "text/x-tex"): str})
    def get(self, request: Request, pk: int) -> HttpResponse:
        tables, name = self.tables(pk)
        return file_response(latex_of(tables, INTERVALS), f"{name}.tex")


urlpatterns = [
    path("experiments/", Experiments.as_view()),
    path("experiments/<int:pk>/", OneExperiment.as_view()),
    path("experiments/<int:pk>/tables.csv", ExperimentCsv.as_view(), name="experiment-csv"),
    path("experiments/<int:pk>/tables.tex", ExperimentLatex.as_view(), name="experiment-latex"),
]
