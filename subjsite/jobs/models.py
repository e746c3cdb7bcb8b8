"""Jobs are rows. The broker only carries their ids, so it can lose or repeat a message without harm."""

from datetime import datetime, timedelta
from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from subjsite.accounts.models import InProject, Project, User

HEARTBEAT = timedelta(seconds=3)
PRESUMED_DEAD = timedelta(seconds=20)


def last_sign_of_life() -> datetime:
    """Whatever has been silent since before this time is taken for dead."""
    return timezone.now() - PRESUMED_DEAD


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


class Queue(models.TextChoices):
    """Imports have a queue of their own, so that long trainings cannot starve them."""

    SHORT = "short"
    LONG = "long"


class JobQuerySet(InProject["Job"]):
    def visible_to(self, user: User) -> Self:
        """Also in a hidden project, whose only job is its import."""
        return self.all() if user.is_superuser else self.filter(project__in=list(user.roles))

    def active(self) -> Self:
        return self.filter(state__in=[State.QUEUED, State.RUNNING])

    def claimable(self) -> Self:
        """New jobs, and those whose children have all finished."""
        return self.active().filter(attempt=None, pending=0)

    def listed(self) -> Self:
        """Without the batches, which show as their parent's progress."""
        return self.exclude(title="").order_by("-pk")


class Job(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=40)
    title = models.CharField(max_length=400, blank=True, help_text="Empty for a batch of a larger job.")
    params = models.JSONField(default=dict)
    upload = models.FileField(max_length=400, blank=True)
    queue = models.CharField(max_length=10, choices=Queue)
    foreground = models.BooleanField(default=False, help_text="Run by a command, not by a worker.")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    progress = models.FloatField(default=0)
    message = models.CharField(max_length=200, blank=True)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)

    attempt = models.UUIDField(null=True, help_text="The token of the one attempt that may write.")
    worker = models.CharField(max_length=200, blank=True)
    recoveries = models.PositiveSmallIntegerField(default=0)
    untidy = models.BooleanField(default=False, db_index=True, help_text="May have hidden rows to discard.")

    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    step = models.CharField(max_length=100, blank=True, help_text="The parent's step that this job is part of.")
    share = models.FloatField(default=0, help_text="What finishing adds to the parent's progress.")
    pending = models.PositiveIntegerField(default=0, help_text="Children that have yet to finish.")

    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    seen_at = models.DateTimeField(default=timezone.now, help_text="The last heartbeat or message to the broker.")
    ended_at = models.DateTimeField(null=True)

    objects = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title or f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    @property
    def can_retry(self) -> bool:
        lacks_file = self.params.get("uploaded") and not self.upload
        ended_badly = self.state in (State.FAILED, State.CANCELLED)
        return ended_badly and not (self.parent_id or self.foreground or lacks_file)

    @property
    def seconds(self) -> float | None:
        return ((self.ended_at or timezone.now()) - self.started_at).total_seconds() if self.started_at else None


class LogLine(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="log")
    at = models.DateTimeField(auto_now_add=True)
    text = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Worker(models.Model):
    """A worker that listens to a queue. It has a row for each."""

    name = models.CharField(max_length=200)
    queue = models.CharField(max_length=10, choices=Queue)
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "queue"], name="one_row_per_worker_and_queue")]

    def __str__(self) -> str:
        return f"{self.name} ({self.queue})"


def unserved_queues() -> set[str]:
    return set(Queue.values) - set(
        Worker.objects.filter(seen_at__gte=last_sign_of_life()).values_list("queue", flat=True)
    )
