"""The tables that an experiment gave."""

from django.db import models
from django.urls import reverse

from subjsite.accounts.models import InProject, Project
from subjsite.tables import Table


class Experiment(models.Model):
    """Never changes. Running it again makes another."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="experiments")
    name = models.CharField(max_length=40, help_text="The paper that it follows.")
    data = models.TextField(help_text="The documents that it was given, in words.")
    parameters = models.JSONField()
    seed = models.PositiveIntegerField()
    tables = models.JSONField()
    notes = models.JSONField(help_text="What it rests on, and what was left out.")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = InProject.as_manager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.name} on {self.data}"

    def get_absolute_url(self) -> str:
        return reverse("experiment", args=[self.pk])

    def laid_out(self) -> list[Table]:
        return [Table.from_data(table) for table in self.tables]
