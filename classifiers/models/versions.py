"""Trained models, their scores, and the layers that they filled."""

from django.db import models
from django.urls import reverse

from corpora.models import Layer
from subjsite.accounts.models import InProject, Project


class ModelVersion(models.Model):
    """Never changes. Training under the same name again makes the next version."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="model_versions")
    name = models.CharField(max_length=100)
    version = models.PositiveIntegerField()
    task = models.CharField(max_length=20)
    method = models.CharField(max_length=20)
    data = models.TextField(blank=True, help_text="The documents that it was given, in words.")
    parameters = models.JSONField(default=dict)
    seed = models.PositiveIntegerField()
    scores = models.JSONField(null=True, help_text="Null if there were too few labels to score it.")
    cases = models.FileField(max_length=400, blank=True, help_text="Every case behind the scores.")
    features = models.JSONField(default=list, help_text="The most telling ones, the strongest first.")
    notes = models.JSONField(default=list)
    file = models.FileField(
        max_length=400, help_text="JSON: the weights, the lexicon and the hashes of the texts seen."
    )
    network = models.FileField(
        upload_to="models", max_length=400, blank=True, help_text="A fine-tuned encoder, which models may share."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    objects = InProject.as_manager()

    class Meta:
        verbose_name = "model"
        ordering = ["name", "-version"]
        constraints = [models.UniqueConstraint(fields=["project", "name", "version"], name="one_model_per_version")]

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"

    def get_absolute_url(self) -> str:
        return reverse("model", args=[self.pk])


class Evaluation(models.Model):
    model = models.ForeignKey(ModelVersion, models.CASCADE, related_name="evaluations")
    data = models.TextField()
    scores = models.JSONField()
    cases = models.FileField(max_length=400, blank=True, help_text="Every case behind the scores.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.model} on {self.data}"


class Application(models.Model):
    """A model's predictions for one corpus."""

    PROJECT_PATH = "model__project"

    model = models.ForeignKey(ModelVersion, models.CASCADE, related_name="applications")
    layer = models.OneToOneField(Layer, models.CASCADE, related_name="application")
    counts = models.JSONField(null=True, help_text="Documents, and predictions by label. Null when out of date.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = InProject.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.model} on {self.layer.corpus}"

    def get_absolute_url(self) -> str:
        return reverse("predictions", args=[self.layer_id])
