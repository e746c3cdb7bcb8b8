"""Lexicons, their entries, and the sets that entries belong to."""

from django.db import models
from django.urls import reverse

from lexicon.clues import POLARITIES, STRENGTHS, Clue
from subjsite.accounts.models import InProject, Project

STRENGTH_CHOICES = [(strength, strength) for strength in STRENGTHS]


class Lexicon(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="lexicons")
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    is_default = models.BooleanField(default=False)

    objects = InProject.as_manager()

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["project", "name"], name="one_lexicon_per_name"),
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(is_default=True), name="one_default_lexicon"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lexicon", args=[self.pk])


class Entry(models.Model):
    PROJECT_PATH = "lexicon__project"

    lexicon = models.ForeignKey(Lexicon, models.CASCADE, related_name="entries", db_index=False)
    text = models.CharField(max_length=100, help_text="The words, for sorting and searching.")
    pos = models.CharField(max_length=20, help_text="The first word's part of speech, for filtering.")
    words = models.JSONField(help_text="[word, part of speech, stemmed] for each word.")
    strength = models.CharField(max_length=6, blank=True, choices=STRENGTH_CHOICES)
    polarity = models.CharField(max_length=8, blank=True, choices=[(polarity, polarity) for polarity in POLARITIES])
    origin = models.CharField(max_length=400, blank=True, db_default="", default="", help_text="Where it came from.")
    revision = models.PositiveIntegerField(db_default=1, default=1)

    objects = InProject.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(
                fields=["lexicon", "text", "words", "strength", "polarity"], name="one_entry_per_clue"
            )
        ]

    def __str__(self) -> str:
        return self.text

    def get_absolute_url(self) -> str:
        return reverse("entry", args=[self.pk])

    @property
    def project_id(self) -> int:
        return self.lexicon.project_id

    @property
    def clue(self) -> Clue:
        return Clue.from_data(self.words, self.strength, self.polarity)


class EntrySet(models.Model):
    """A class of entries, such as psych verbs, negators or one bootstrapping run's nouns."""

    lexicon = models.ForeignKey(Lexicon, models.CASCADE, related_name="sets")
    name = models.CharField(max_length=100)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["lexicon", "name"], name="one_set_per_name")]

    def __str__(self) -> str:
        return self.name


class SetMember(models.Model):
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="memberships", db_index=False)
    set = models.ForeignKey(EntrySet, models.CASCADE, related_name="members")
    strength = models.CharField(max_length=6, blank=True, choices=STRENGTH_CHOICES)
    origin = models.CharField(max_length=400)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["entry", "set"], name="one_membership_per_set")]

    def __str__(self) -> str:
        return f"{self.entry} in {self.set}"
