"""Reading the audit trail: a project's for its managers, and the whole site's for its owner."""

from collections.abc import Iterator
from datetime import date

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from rest_framework import serializers

from subjsite.accounts.access import fetch_project
from subjsite.accounts.audit import record_export
from subjsite.accounts.audit_backlog import store_backlog
from subjsite.accounts.models import Action, AuditEntry, Project, Role, User
from subjsite.database import ids_in_batches
from subjsite.spreadsheets import csv_chunks

COLUMNS = ["id", "at", "project_slug", "user", "channel", "token", "action", "text"]


class AuditFilter(serializers.Serializer):
    action = serializers.ChoiceField(Action.choices, required=False, allow_blank=True)
    user = serializers.CharField(required=False, allow_blank=True, help_text="Who did it.")
    q = serializers.CharField(required=False, allow_blank=True, help_text="Part of the text or of the project's slug.")
    since = serializers.DateField(required=False, allow_null=True, help_text="The first day, in UTC.")
    until = serializers.DateField(required=False, allow_null=True, help_text="The last day, in UTC.")


class Trail:
    """Without a slug it is the site's, which also has what belongs to no project or to a deleted one."""

    def __init__(self, user: User, slug: str | None) -> None:
        if slug is None and not user.is_superuser:
            raise PermissionDenied("Only the site's owner can read its whole audit trail.")
        self.project: Project | None = None if slug is None else fetch_project(user, slug, Role.MANAGER)
        self.waiting = store_backlog()

    def entries(
        self, action: str = "", user: str = "", q: str = "", since: date | None = None, until: date | None = None
    ) -> QuerySet[AuditEntry]:
        wanted = {"project": self.project, "action": action, "user__iexact": user}
        days = {"at__date__gte": since, "at__date__lte": until}
        rows = AuditEntry.objects.filter(**{lookup: value for lookup, value in (wanted | days).items() if value})
        return rows.filter(text__icontains=q) | rows.filter(project_slug__icontains=q) if q else rows

    def export(self, entries: QuerySet[AuditEntry]) -> Iterator[bytes]:
        record_export("Exported the audit trail.", project=self.project)
        return csv_chunks(_lines(entries))


def _lines(entries: QuerySet[AuditEntry]) -> Iterator[list[object]]:
    yield [*COLUMNS]
    for ids in ids_in_batches(entries, 500):
        for pk, at, *rest in AuditEntry.objects.filter(pk__in=ids).order_by("pk").values_list(*COLUMNS):
            yield [pk, f"{at:%Y-%m-%dT%H:%M:%SZ}", *rest]
