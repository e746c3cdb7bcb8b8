"""Word senses, and people's verdicts on senses and on candidate words."""

from django.db import models
from django.db.models import Q

from subjsite.accounts.models import Project, User


class Sense(models.Model):
    """Named by its key, because WordNet's offsets change from one version to the next."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="senses")
    inventory = models.CharField(max_length=100)
    key = models.CharField(max_length=200)
    lemma = models.CharField(max_length=100)
    gloss = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "inventory", "key"], name="one_sense_per_key")]

    def __str__(self) -> str:
        return self.key


class Judgement(models.Model):
    """One person's value for a sense (S, O or B), or for a word, whichever runs proposed it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="judgements")
    rater = models.ForeignKey(User, models.PROTECT, related_name="judgements")
    sense = models.ForeignKey(Sense, models.CASCADE, null=True, related_name="judgements")
    word = models.CharField(max_length=100, blank=True)
    value = models.CharField(max_length=20)
    at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(sense=None) ^ Q(word=""), name="judges_a_sense_or_a_word"),
            models.UniqueConstraint(fields=["rater", "sense"], name="one_verdict_per_sense"),
            models.UniqueConstraint(
                fields=["project", "rater", "word"], condition=Q(sense=None), name="one_verdict_per_word"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.rater}: {self.sense or self.word} is {self.value}"
