"""Word senses."""

from django.db import models

from subjsite.accounts.models import Project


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
