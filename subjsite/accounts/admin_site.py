"""Django's admin, with every write in the audit trail, whichever app registered the table."""

import json
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.db import transaction
from django.db.models import Model
from django.http import HttpRequest
from knox.models import AuthToken

from subjsite.accounts import audit
from subjsite.accounts.models import Action, Project, User
from subjsite.accounts.tokens import token_title


class Audited(admin.ModelAdmin):
    def log_addition(self, request: HttpRequest, obj: Model, message: Any) -> LogEntry:
        _record("Added", obj)
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Model, message: Any) -> LogEntry:
        if message:
            fields = json.dumps(message) if isinstance(message, list) else message
            _record("Edited", obj, LogEntry(change_message=fields).get_change_message())
        return super().log_change(request, obj, message)

    def log_deletions(self, request: HttpRequest, queryset: Any) -> Any:
        for row in queryset:
            _record("Deleted", row)
        return super().log_deletions(request, queryset)

    @transaction.atomic  # the admin's other views have a transaction, but its bulk deletion has none
    def response_action(self, *arguments: Any, **options: Any) -> Any:
        return super().response_action(*arguments, **options)


class AuditedSite(admin.AdminSite):
    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        admin_class = admin_class or admin.ModelAdmin
        super().register(model_or_iterable, type(admin_class.__name__, (Audited, admin_class), {}), **options)


def _record(verb: str, row: Model, details: str = "") -> None:
    action, title, project = Action.ACCOUNT, f"the {row._meta.verbose_name} “{row}”", None
    if isinstance(row, AuthToken):
        action, title = Action.TOKEN, token_title(row)
    elif isinstance(row, Project):
        action, project = Action.DELETION if verb == "Deleted" else Action.SETTINGS, row
    elif isinstance(row, User):
        flags = {"inactive": not row.is_active, "staff": row.is_staff, "superuser": row.is_superuser}
        title += "".join(f" ({name})" for name, holds in flags.items() if holds)
    audit.record(action, f"{verb} {title}. {details}".rstrip(), project=project)
