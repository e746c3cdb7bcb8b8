"""Bootstrapping runs and the words that they proposed."""

from django.db import models
from django.urls import reverse

from subjsite.accounts.models import InProject, Project


class BootstrapRun(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="bootstrap_runs")
    method = models.CharField(max_length=20)
    data = models.TextField(help_text="The documents that it read, in words.")
    parameters = models.JSONField()
    missing_seeds = models.JSONField(default=list, help_text="Seeds that no pattern extracts.")
    labels_seen = models.JSONField(default=list, help_text="Hashes of the texts whose labels suggested the seeds.")
    statistics = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = InProject.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.method.capitalize()} on {self.data}"

    def get_absolute_url(self) -> str:
        return reverse("bootstrap-run", args=[self.pk])


class Candidate(models.Model):
    run = models.ForeignKey(BootstrapRun, models.CASCADE, related_name="candidates", db_index=False)
    rank = models.PositiveIntegerField()
    word = models.TextField()
    pos = models.CharField(max_length=20, default="noun")
    score = models.FloatField(help_text="In the round that chose it, so scores do not fall with rank.")
    round = models.PositiveIntegerField()
    uses = models.PositiveIntegerField()
    patterns = models.JSONField(default=list)

    class Meta:
        ordering = ["rank"]
        constraints = [models.UniqueConstraint(fields=["run", "rank"], name="one_candidate_per_rank")]

    def __str__(self) -> str:
        return self.word
