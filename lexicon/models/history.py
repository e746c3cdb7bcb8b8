"""Who changed a lexicon, when and how."""

from django.db import models

from lexicon.models.entries import Lexicon
from subjsite.accounts.models import InProject, User


class LexiconEdit(models.Model):
    """One act, such as an entry changed or a file imported. Filling an empty lexicon lists no changes."""

    PROJECT_PATH = "lexicon__project"

    lexicon = models.ForeignKey(Lexicon, models.CASCADE, related_name="edits")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    summary = models.TextField()

    objects = InProject.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.summary

    @property
    def project_id(self) -> int:
        return self.lexicon.project_id


class EntryChange(models.Model):
    """What an edit did to one entry. `before` is null for an addition, and `after` for a deletion."""

    edit = models.ForeignKey(LexiconEdit, models.CASCADE, related_name="changes")
    entry_id = models.BigIntegerField(db_index=True, help_text="Not a foreign key: the history outlives the entry.")
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Change to entry {self.entry_id}"
