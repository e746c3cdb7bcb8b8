"""Verdicts on senses and on candidate words."""

from django.db import models
from django.db.models import Q

from lexicon.models.bootstrapping import BootstrapRun
from lexicon.models.entries import Entry, Lexicon
from lexicon.models.senses import Sense
from subjsite.accounts.models import InProject, Project, User


class Judgement(models.Model):
    """One rater's value for a sense (S, O or B), or for a word (strong, weak or objective), whichever runs proposed it.

    The rater is a member, or else `source`: gold, which settles a dispute, or the name that an import gave.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="judgements")
    rater = models.ForeignKey(User, models.PROTECT, null=True, related_name="judgements")
    source = models.CharField(max_length=100, blank=True)
    sense = models.ForeignKey(Sense, models.CASCADE, null=True, related_name="judgements")
    word = models.CharField(max_length=100, blank=True)
    pos = models.CharField(max_length=20, default="noun", help_text="The word's part of speech.")
    value = models.CharField(max_length=20)
    polarity = models.CharField(max_length=8, blank=True)
    run = models.ForeignKey(BootstrapRun, models.SET_NULL, null=True, related_name="judgements")
    at = models.DateTimeField(auto_now=True)

    objects = InProject.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(sense=None) ^ Q(word=""), name="judges_a_sense_or_a_word"),
            models.CheckConstraint(condition=Q(rater=None) ^ Q(source=""), name="has_a_rater_or_a_source"),
            models.UniqueConstraint(fields=["rater", "sense"], name="one_verdict_per_sense"),
            models.UniqueConstraint(fields=["sense", "source"], condition=Q(rater=None), name="one_sourced_per_sense"),
            models.UniqueConstraint(
                fields=["project", "rater", "word", "pos"], condition=Q(sense=None), name="one_verdict_per_word"
            ),
            models.UniqueConstraint(
                fields=["project", "source", "word", "pos"],
                condition=Q(sense=None, rater=None),
                name="one_sourced_per_word",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.rater or self.source}: {self.sense or self.word} is {self.value}"


class Destination(models.Model):
    """The lexicon that a run's accepted words enter. It is fixed with the first one, so a new default splits no run."""

    run = models.OneToOneField(BootstrapRun, models.CASCADE, primary_key=True, related_name="destination")
    lexicon = models.ForeignKey(Lexicon, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.run} into {self.lexicon}"


class ReviewedEntry(models.Model):
    """An entry that verdicts made, and so may take back. `clue` is how they left it, which tells of a later edit."""

    entry = models.OneToOneField(Entry, models.CASCADE, primary_key=True, related_name="reviewed")
    clue = models.JSONField()

    def __str__(self) -> str:
        return str(self.entry)
