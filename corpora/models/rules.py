"""What a project's annotators work by: its scheme and its guidelines."""

from typing import Any

from django.db import models
from django.utils.safestring import SafeString, mark_safe

from corpora.scheme import Scheme
from corpora.team.markup import render_markdown
from subjsite.accounts.models import InProject, Project, User
from subjsite.prepared import prepared


class ProjectScheme(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="scheme")
    definition = models.JSONField(help_text="See corpora.scheme.")

    def __str__(self) -> str:
        return f"Scheme of {self.project}"

    @classmethod
    def of(cls, project_id: int, *, lock: bool = False) -> Scheme:
        if not (found := _definitions(lock, project=project_id)):
            raise cls.DoesNotExist
        return Scheme.from_data(found[0])

    @classmethod
    def store(cls, project_id: int, scheme: Scheme) -> None:
        cls.objects.update_or_create(project_id=project_id, defaults={"definition": scheme.to_data()})


@prepared
def _definitions(lock: bool, *, project: int) -> models.QuerySet[ProjectScheme, Any]:
    rows = ProjectScheme.objects.select_for_update() if lock else ProjectScheme.objects.all()
    return rows.filter(pk=project).values_list("definition", flat=True)


class Guidelines(models.Model):
    """One dated version. The newest is in force."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    text = models.TextField()
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    objects = InProject.as_manager()

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "guidelines"

    def __str__(self) -> str:
        return f"Guidelines of {self.created_at:%Y-%m-%d}"

    @property
    def html(self) -> SafeString:
        return mark_safe(render_markdown(self.text))
