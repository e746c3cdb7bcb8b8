"""People, projects and who may do what."""

import uuid
from datetime import datetime
from functools import cached_property
from typing import Any, Self, TypeVar

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse
from django.utils import timezone
from knox.models import AuthToken

from subjsite.prepared import prepared

M = TypeVar("M", bound=models.Model)


class Role(models.TextChoices):
    """Each role may do all that the ones above it here may do."""

    VIEWER = "viewer"
    ANNOTATOR = "annotator"
    CURATOR = "curator"
    MANAGER = "manager"


def at_least(role: str | None, least: str) -> bool:
    return role is not None and Role.values.index(role) >= Role.values.index(least)


class BuiltInScheme(models.TextChoices):
    """Only their names: corpora.built_in_schemes has the schemes."""

    MPQA = "mpqa", "MPQA 2.0: expressions, sources, attitudes and targets"
    LIGHT = "mpqa-light", "MPQA light: expressions and their sources"
    SENTENCES = "sentences", "Sentence subjectivity: subjective or objective"


class User(AbstractUser):
    @cached_property
    def _places(self) -> list[tuple[int, str, datetime | None]]:
        return _places_of(user=self.pk)

    @cached_property
    def roles(self) -> dict[int, str]:
        """The user's role by project id, read once a request."""
        return {pk: role for pk, role, _ in self._places}

    @cached_property
    def hidden_projects(self) -> set[int]:
        """Those that the user could see if their import had finished."""
        if self.is_superuser:
            return set(_hidden_projects())
        return {pk for pk, _, hidden_since in self._places if hidden_since}

    @property
    def query_key(self) -> tuple[Any, ...]:
        """All that `visible_to` may go by, so that a prepared query follows a change of role."""
        return self.pk, self.is_superuser or frozenset(self.roles.items()), frozenset(self.hidden_projects)

    def role_in(self, project_id: int) -> str | None:
        return Role.MANAGER if self.is_superuser else self.roles.get(project_id)

    def has_role(self, project_id: int, least: Role) -> bool:
        return at_least(self.role_in(project_id), least)

    def rights_in(self, project_id: int) -> dict[str, bool]:
        """What a page may offer."""
        needs = {"annotate": Role.ANNOTATOR, "curate": Role.CURATOR, "manage": Role.MANAGER}
        return {right: self.has_role(project_id, role) for right, role in needs.items()}

    def blind_in(self, project: "Project") -> bool:
        """Whether the user is kept from seeing any annotations but their own."""
        return project.blind and self.role_in(project.pk) == Role.ANNOTATOR


class InProject(models.QuerySet[M]):
    """Rows that belong to a project, which their model's `PROJECT_PATH` leads to."""

    def visible_to(self, user: User) -> Self:
        within = f"{getattr(self.model, 'PROJECT_PATH', 'project')}__in"
        if not user.is_superuser:
            return self.filter(**{within: [pk for pk in user.roles if pk not in user.hidden_projects]})
        return self.exclude(**{within: user.hidden_projects}) if user.hidden_projects else self.all()


class Project(models.Model):
    PROJECT_PATH = "pk"

    slug = models.SlugField(unique=True, allow_unicode=True)
    name = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    blind = models.BooleanField(default=True, help_text="Annotators see only their own annotations.")
    first_scheme = models.CharField(max_length=20, choices=BuiltInScheme, default=BuiltInScheme.MPQA)
    created_at = models.DateTimeField(auto_now_add=True)
    hidden_since = models.DateTimeField(null=True, editable=False, help_text="While an import fills it.")

    objects = InProject.as_manager()

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.slug])

    @property
    def project_id(self) -> int:
        return self.pk


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    objects = InProject.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_role_per_member")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role} of {self.project}"


@prepared
def _places_of(*, user: int) -> models.QuerySet[Membership, tuple[int, str, datetime | None]]:
    return Membership.objects.filter(user=user).values_list("project_id", "role", "project__hidden_since")


@prepared
def _hidden_projects() -> models.QuerySet[Project, int]:
    return Project.objects.exclude(hidden_since=None).values_list("pk", flat=True)


class InvitationQuerySet(InProject["Invitation"]):
    def pending(self) -> Self:
        return self.filter(expires_at__gt=timezone.now())


class Invitation(models.Model):
    """Using or revoking it deletes it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="invitations")
    digest = models.CharField(max_length=64, unique=True, help_text="The SHA-256 of the secret in its link.")
    role = models.CharField(max_length=10, choices=Role)
    note = models.CharField(max_length=100, blank=True, help_text="Who it is for. Only managers see this.")
    created_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Invitation to {self.project} as {self.role}"


class TokenTerms(AuthToken):
    """What knox does not store about a token. A token without this row can do all that its user can."""

    token = models.OneToOneField(AuthToken, models.CASCADE, parent_link=True, primary_key=True, related_name="terms")
    name = models.CharField(max_length=100, blank=True)
    read_only = models.BooleanField(default=False)
    made_with = models.ForeignKey(AuthToken, models.CASCADE, null=True, related_name="+")


class Action(models.TextChoices):
    """What the audit trail records."""

    ROLE = "role", "Role"
    INVITATION = "invitation", "Invitation"
    TOKEN = "token", "API token"
    ACCOUNT = "account", "Account"
    SETTINGS = "settings", "Settings"
    DELETION = "deletion", "Deletion"
    EXPORT = "export", "Export"
    SITE = "site", "Backup or restore"


class Channel(models.TextChoices):
    PAGE = "page"
    REST = "rest", "REST"
    ADMIN = "admin"
    COMMAND = "command"


class AuditEntry(models.Model):
    """Names are copied into it, so that it outlives its project and its user. Only `audit` writes it."""

    key = models.UUIDField(unique=True, default=uuid.uuid4, help_text="So that one that had to wait is stored once.")
    at = models.DateTimeField(default=timezone.now, db_index=True)
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="audit_entries")
    project_slug = models.TextField(blank=True)
    user = models.TextField(blank=True, help_text="Who did it. For a command, the system account that ran it.")
    channel = models.CharField(max_length=10, choices=Channel)
    token = models.TextField(blank=True, help_text="The first characters of the API token that was used.")
    action = models.CharField(max_length=20, choices=Action)
    text = models.TextField()

    class Meta:
        ordering = ["-at", "-pk"]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return self.text
