from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifiers import prediction_api
from classifiers.applying import MAX_PASTED, Unstored, classify_texts, classifying_order, with_counts
from classifiers.deleting import delete_version
from classifiers.evaluating import evaluation_order
from classifiers.finetuning import HELP
from classifiers.models import Application, Evaluation, ModelVersion
from classifiers.reports.access import ANSWERS
from classifiers.training import FEATURES_HELP, training_order
from classifiers.versions import DEFAULT, METHODS, METHODS_HELP, load
from corpora.agreement.measuring import require_sighted
from corpora.api.corpora import SelectionSerializer
from corpora.models import Layer
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Blinding, Detail, Endpoint, ProjectFilter, ProjectListing


class EvaluationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Evaluation
        fields = ["id", "data", "scores", "created_at"]


class VersionSerializer(Blinding):
    withheld = {"scores": None, "features": [], "notes": [], "evaluations": []}
    project = serializers.CharField(source="project.slug")
    evaluations = EvaluationSerializer(many=True)

    class Meta:
        model = ModelVersion
        exclude = ["file", "cases", "network"]


class TrainingSerializer(SelectionSerializer):
    project = serializers.CharField(help_text="The project's slug.")
    name = serializers.CharField()
    task = serializers.ChoiceField(list(METHODS))
    method = serializers.CharField(default=DEFAULT, help_text=METHODS_HELP)
    lexicons = serializers.ListField(child=serializers.CharField(), max_length=100, default=list, help_text="Names.")
    swsd = serializers.CharField(default="", allow_blank=True, help_text="A sense model: NAME[@VERSION], or starter.")
    features = serializers.ListField(
        child=serializers.CharField(), max_length=100, default=list, help_text=FEATURES_HELP
    )
    seed = serializers.IntegerField(default=0)
    encoder = serializers.CharField(default="", allow_blank=True, help_text=HELP["encoder"])
    epochs = serializers.IntegerField(default=None, allow_null=True, help_text=HELP["epochs"])
    no_holdout = serializers.BooleanField(default=False, help_text=HELP["no_holdout"])
    weights_from = serializers.CharField(default="", allow_blank=True, help_text=HELP["weights_from"])


class TextSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=MAX_PASTED, trim_whitespace=False)


class ClassifiedSerializer(serializers.Serializer):
    sentences = prediction_api.ExplanationSerializer(many=True)


class ApplicationSerializer(serializers.Serializer):
    layer = serializers.CharField()
    layer_id = serializers.IntegerField(help_text="For `predictions/{id}/`.")
    corpus = serializers.IntegerField(source="layer.corpus_id")
    counts = serializers.SerializerMethodField(help_text="Documents, and predictions by label.")
    created_at = serializers.DateTimeField()

    def get_counts(self, application: Application) -> dict[str, int]:
        return with_counts(application).counts or {}


class VersionFilter(ProjectFilter):
    name = serializers.CharField(required=False)
    task = serializers.ChoiceField(list(METHODS), required=False)


VERSIONS = ModelVersion.objects.select_related("project").prefetch_related("evaluations")


class Models(ProjectListing):
    filters = VersionFilter
    queryset = VERSIONS
    serializer_class = VersionSerializer

    @extend_schema(request=TrainingSerializer, responses=starts_job)
    def post(self, request: Request) -> Response:
        """Start training. The job's result has the id of the `model`."""
        body = self.body(TrainingSerializer)
        project = fetch_project(self.user, body.pop("project"), Role.CURATOR)
        return accepted(enqueue(training_order(project, **body), project=project, user=self.user))


class OneModel(Detail):
    queryset = VERSIONS
    serializer_class = VersionSerializer

    def delete(self, request: Request, pk: int) -> Response:
        """Delete this version, with its evaluations and its layers of predictions."""
        delete_version(fetch(self.user, ModelVersion, Role.CURATOR, pk=pk))
        return Response(status=204)


class Evaluations(Endpoint):
    """Score the model on labelled texts that it did not see in training."""

    order = staticmethod(evaluation_order)

    @extend_schema(request=SelectionSerializer, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        version = fetch(self.user, ModelVersion, Role.CURATOR, pk=pk)
        order = self.order(version, **self.body(SelectionSerializer))
        return accepted(enqueue(order, project=version.project, user=self.user))


class Applications(Evaluations):
    """Classify corpora. Each gains a layer named NAME@VERSION, which the export includes."""

    order = staticmethod(classifying_order)

    @extend_schema(responses=ApplicationSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The layers that the model filled, of those that you may see."""
        applications = fetch(self.user, ModelVersion, pk=pk).applications.select_related("layer")
        return self.page(applications.filter(layer__in=Layer.objects.visible_to(self.user)), ApplicationSerializer)


class Classify(Endpoint):
    stores_nothing = True

    @extend_schema(request=TextSerializer, responses=ClassifiedSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Classify a text at once, and store nothing. A blind annotator gets 403."""
        version = fetch(self.user, ModelVersion.objects.select_related("project"), pk=pk)
        require_sighted(self.user, version.project, ANSWERS)
        [sentences] = classify_texts(load(version).predictor, [Unstored(self.body(TextSerializer)["text"])])
        return Response({"sentences": [sentence.as_data() for sentence in sentences]})


urlpatterns = [
    path("models/", Models.as_view()),
    path("models/<int:pk>/", OneModel.as_view()),
    path("models/<int:pk>/evaluations/", Evaluations.as_view()),
    path("models/<int:pk>/applications/", Applications.as_view()),
    path("models/<int:pk>/classify/", Classify.as_view()),
    *prediction_api.urlpatterns,
    path("", include("classifiers.reports.api")),
    path("", include("classifiers.experiments.api")),
    path("", include("classifiers.suggesting.api")),
    path("", include("classifiers.active.api")),
]
