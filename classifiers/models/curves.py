"""A model's learning curve."""

from django.db import models

from classifiers.models.versions import ModelVersion


class Curve(models.Model):
    """Drawing it again replaces it."""

    model = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True, related_name="curve")
    data = models.TextField(help_text="The documents that it was given, in words.")
    measure = models.CharField(max_length=50)
    points = models.JSONField(help_text="The fewest labels first.")
    gain = models.JSONField(help_text="From the last point but one to the last.")
    summary = models.TextField()
    notes = models.JSONField(default=list)
    drawn_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Learning curve of {self.model} on {self.data}"
