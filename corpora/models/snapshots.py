"""Corpora as they stood at one moment."""

from typing import Self

from django.core.files import File
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from corpora.models.documents import Corpus
from corpora.team.markup import render_markdown
from subjsite.accounts.models import InProject, Project, Role, User
from subjsite.errors import Refusal


class SnapshotQuerySet(InProject["Snapshot"]):
    def kept(self) -> Self:
        return self.filter(deleted_at=None)

    def visible_to(self, user: User) -> Self:
        """A snapshot holds everyone's work, so a blind annotator sees none."""
        annotating = [pk for pk in user.roles if user.role_in(pk) == Role.ANNOTATOR]
        return super().visible_to(user).kept().exclude(project__in=annotating, project__blind=True)


class Snapshot(models.Model):
    """Its file never changes. Deleting it leaves the row, so that the name cannot come to mean other bytes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="snapshots")
    corpus = models.ForeignKey(Corpus, models.SET_NULL, null=True, related_name="snapshots")
    name = models.CharField(max_length=100)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(help_text="The moment that it shows.")
    deleted_at = models.DateTimeField(null=True)
    file = models.FileField(blank=True)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    documents = models.PositiveIntegerField()
    annotations = models.PositiveBigIntegerField()
    pseudonymous = models.BooleanField()
    pseudonyms = models.JSONField(default=list, help_text="Each pseudonym, with the layer name that it stands for.")
    card = models.TextField(help_text="card.json, as text because PostgreSQL's own type would reorder its keys.")
    readme = models.TextField(help_text="The card in Markdown.")

    objects = SnapshotQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint("project", Lower("name"), name="one_snapshot_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("snapshot", args=[self.pk])

    def open(self) -> File:
        try:
            return self.file.open("rb")
        except FileNotFoundError:
            raise Refusal(f"The file of “{self}” is missing from the data folder. Restore it from a backup.") from None

    @property
    def html(self) -> SafeString:
        """Without the card's title, which the page has."""
        return mark_safe(render_markdown(self.readme.partition("\n")[2].replace("\n## ", "\n# ")))
