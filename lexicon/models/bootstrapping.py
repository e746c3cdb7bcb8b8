"""Bootstrapping runs, what they start from, and the words that they proposed."""

from typing import Self

from django.db import models
from django.urls import reverse

from corpora.models import Analysis
from subjsite.accounts.models import InProject, Project


class DocumentPatterns(models.Model):
    """What was read off one parse. It goes when the parse does."""

    analysis = models.OneToOneField(Analysis, models.CASCADE, primary_key=True, related_name="patterns")
    edition = models.PositiveSmallIntegerField(help_text="Of lexicon.algorithms.patterns.")
    readings = models.BinaryField(help_text="Compressed JSON.")

    class Meta:
        verbose_name_plural = "document patterns"

    def __str__(self) -> str:
        return f"Patterns of document {self.pk}"


class SeedSuggestion(models.Model):
    """Nouns that go with subjective sentences. It tells of everyone's labels, so it is for curators."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="seed_suggestions")
    data = models.TextField(help_text="The documents that it read, in words.")
    sentences = models.PositiveIntegerField(help_text="The labelled ones.")
    subjective = models.PositiveIntegerField()
    nouns = models.JSONField(help_text="Best first, each with `word`, `sentences`, `subjective` and `score`.")
    labels_seen = models.JSONField(help_text="Hashes of the texts whose labels it read.")

    objects = InProject.as_manager()

    def __str__(self) -> str:
        return f"Seeds suggested by {self.data}"


class RunQuerySet(InProject["BootstrapRun"]):
    def brief(self) -> Self:
        """Without the long columns, for a list."""
        return self.defer("labels_seen", "verdicts")


class BootstrapRun(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="bootstrap_runs")
    method = models.CharField(max_length=20)
    data = models.TextField(help_text="The documents that it read, in words.")
    parameters = models.JSONField()
    missing_seeds = models.JSONField(default=list, help_text="Seeds that no pattern extracts.")
    labels_seen = models.JSONField(default=list, help_text="Hashes of the texts whose labels suggested the seeds.")
    verdicts = models.JSONField(default=list, help_text="Those it was given: word, part of speech and value.")
    statistics = models.JSONField(default=dict)
    ranking = models.FileField(blank=True, help_text="Arrays with which a hybrid run learns from verdicts.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        from lexicon.bootstrapping.methods import METHODS  # which needs the models

        return f"{METHODS[self.method].title} on {self.data}"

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
