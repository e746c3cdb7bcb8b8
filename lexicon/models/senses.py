"""Word senses."""

from django.db import models

from subjsite.accounts.models import Project


class Sense(models.Model):
    """Named by its key, because WordNet's offsets change from one version to the next."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="senses")
    inventory = models.CharField(max_length=100)
    key = models.CharField(max_length=200)
    lemma = models.CharField(max_length=100)
    pos = models.CharField(max_length=20, blank=True)
    gloss = models.TextField(blank=True, help_text="Shown where WordNet has none.")
    examples = models.JSONField(default=list, help_text="Tagged uses, shown where WordNet has no examples.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "lemma", "key", "inventory"], name="one_sense_per_word_and_key")
        ]

    def __str__(self) -> str:
        return self.key
