"""Annotations, whose they are, and how they came to be."""

from typing import Any, Self

from django.db import models
from django.db.models import F, Q

from corpora.models.documents import Corpus, Document
from corpora.records import MAX_LABEL, MAX_MODEL
from subjsite.accounts.models import InProject, Role, User
from subjsite.jobs.models import Job


class LayerQuerySet(InProject["Layer"]):
    def shown(self) -> Self:
        return self.filter(staged_by=None)

    def visible_to(self, user: User) -> Self:
        """In a blind project, an annotator sees only their own layer."""
        layers = super().visible_to(user).shown()
        if user.is_superuser or not (annotating := [pk for pk, role in user.roles.items() if role == Role.ANNOTATOR]):
            return layers
        return layers.filter(Q(user=user) | ~Q(corpus__project__in=annotating, corpus__project__blind=True))


class Layer(models.Model):
    """One person's, gold's or one model's annotations of a corpus."""

    PROJECT_PATH = "corpus__project"

    class Kind(models.TextChoices):
        GOLD = "gold"
        ANNOTATOR = "annotator"
        IMPORTED = "imported"
        MODEL = "model"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="layers")
    name = models.CharField(max_length=200)
    kind = models.CharField(max_length=10, choices=Kind)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="layers")
    staged_by = models.ForeignKey(Job, models.CASCADE, null=True, related_name="staged_layers", help_text="Hides it.")

    objects = LayerQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name"], name="one_layer_per_name"),
            models.UniqueConstraint(fields=["corpus", "user"], name="one_layer_per_annotator"),
            models.UniqueConstraint(fields=["corpus"], condition=Q(kind="gold"), name="one_gold_layer"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def project_id(self) -> int:
        return self.corpus.project_id


class InLayer(models.QuerySet):
    """Rows that are as visible as their layer and their document."""

    def visible_to(self, user: User) -> Self:
        return self.filter(
            layer__in=Layer.objects.visible_to(user), document__source__published=True, document__deleted_at=None
        )


class Annotation(models.Model):
    """A span. Sentence labels, sense tags and predictions are annotations too."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="annotations", db_index=False)
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="annotations", db_index=False)
    type = models.CharField(max_length=MAX_LABEL)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    attributes = models.JSONField(default=dict)
    fragments = models.JSONField(default=list, help_text="Further [start, end] pairs of a discontinuous span.")
    links = models.JSONField(default=dict, help_text="For each slot, the ids of annotations in the same layer.")
    revision = models.PositiveIntegerField(db_default=1, default=1)
    request_key = models.UUIDField(null=True, help_text="From the client, so that a repeated request adds nothing.")
    # Nullable, so that SQLite could add it without rebuilding the table, after which it would reuse deleted ids.
    suggested_by = models.CharField(  # noqa: DJ001
        max_length=MAX_MODEL, null=True, help_text="The model version whose suggestion was accepted."
    )

    objects = InLayer.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["document", "layer"], name="annotations_of_document"),
            models.Index(fields=["layer", "type", "document"], name="annotations_of_type"),
        ]
        constraints = [
            models.CheckConstraint(condition=Q(start__lte=F("end")), name="span_is_not_reversed"),
            models.UniqueConstraint(
                fields=["layer", "request_key"], condition=Q(request_key__isnull=False), name="one_span_per_request"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.type} {self.start}–{self.end}"

    @property
    def project_id(self) -> int:
        return self.document.project_id

    def state(self) -> dict[str, Any]:
        """What an edit can change, and the origin that a revert must bring back."""
        state = {name: getattr(self, name) for name in ("type", "start", "end", "attributes", "fragments", "links")}
        return state | {"suggested_by": self.suggested_by} if self.suggested_by else state

    def as_data(self) -> dict[str, Any]:
        return {"id": self.pk, "layer": self.layer.name, **self.state(), "revision": self.revision}


class Change(models.Model):
    """Who changed an annotation and when. `before` is null for a creation, and `after` for a deletion."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="changes")
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="changes", db_index=False)
    annotation_id = models.BigIntegerField(help_text="Not a foreign key: the history outlives the annotation.")
    revision = models.PositiveIntegerField(db_default=1, default=1, help_text="The annotation's, at its last.")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    objects = InLayer.as_manager()

    class Meta:
        indexes = [models.Index(fields=["layer", "at"], name="changes_by_time")]

    def __str__(self) -> str:
        return f"Change to annotation {self.annotation_id}"

    @property
    def project_id(self) -> int:
        return self.document.project_id


class OfExpressions(models.Manager["Completion"]):
    def get_queryset(self) -> models.QuerySet["Completion"]:
        return super().get_queryset().filter(expressions=True)


class Completion(models.Model):
    """This layer finished marking this document's expressions, so what it left unmarked is not one.

    Finishing in sentence mode moves the queue on too, but says nothing about expressions. Only `any_work` has those.
    """

    document = models.ForeignKey(Document, models.CASCADE, related_name="completions", db_index=False)
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="completions")
    at = models.DateTimeField()
    expressions = models.BooleanField(db_default=True, default=True)
    labels_at = models.DateTimeField(null=True, help_text="When it finished in sentence mode, if that was before `at`.")

    objects = OfExpressions()
    any_work = InLayer.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "layer"], name="one_completion_per_layer")]

    def __str__(self) -> str:
        return f"Layer {self.layer_id} finished document {self.document_id}"


class Showing(models.Model):
    """This layer's person was shown a model's suggestions in this document, whether or not they accepted any."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="showings", db_index=False)
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="showings")
    model = models.CharField(max_length=MAX_MODEL, help_text="Its name and version, which outlive the model.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "layer", "model"], name="one_showing_per_model")]

    def __str__(self) -> str:
        return f"Layer {self.layer_id} saw {self.model} in document {self.document_id}"
