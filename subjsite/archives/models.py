from django.db import models

from subjsite.accounts.models import Project


class ProjectExport(models.Model):
    """The archive that a project's managers can download. The next one replaces it."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="export")
    file = models.FileField()
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Archive of {self.project}"
