"""Where gold came from."""

from django.db import models

from corpora.models.documents import Document
from subjsite.accounts.models import User


class Decision(models.Model):
    """The ruling in force on one group of annotators' spans. It holds no types or values, which can be renamed."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="decisions")
    annotation_id = models.BigIntegerField(null=True, help_text="In gold. Not a foreign key: a revert can restore it.")
    action = models.CharField(max_length=10)
    rule = models.CharField(max_length=10, blank=True, help_text="Empty if a person decided.")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    at = models.DateTimeField()
    basis = models.JSONField(help_text="The sources, voters, taken and links of corpora.adjudication.merging.Ruling.")
    labels = models.PositiveIntegerField(help_text="How many of its sources are sentence labels or sense tags.")

    def __str__(self) -> str:
        return f"{self.action} in document {self.document_id}"
