"""Fetch and authorise in one step: 404 for what the user may not see, 403 for what they may not do."""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Manager, Model, QuerySet
from django.http import Http404

from subjsite.accounts.models import Project, Role, User
from subjsite.prepared import prepared

M = TypeVar("M", bound=Model)


def fetch(user: User, rows: type[M] | Manager[M] | QuerySet[M], role: Role = Role.VIEWER, **lookup: Any) -> M:
    """`lookup` names one row. Fetching from a model or a manager is quicker, as that query is prepared."""
    scoped: Any = rows._default_manager if isinstance(rows, type) else rows
    found = list(_visible(user, scoped, **lookup)) if isinstance(rows, QuerySet) else _again(user, scoped, **lookup)
    if not found:
        raise Http404(f"No {scoped.model._meta.object_name} matches the given query.")
    if role != Role.VIEWER:
        require(user, found[0].project_id, role)
    return found[0]


def _visible(user: User, rows: Any, **lookup: Any) -> QuerySet[Any]:
    return rows.visible_to(user).filter(**lookup).order_by()


_again = prepared(_visible)


def fetch_project(user: User, slug: str, role: Role = Role.VIEWER) -> Project:
    return fetch(user, Project, role, slug=slug)


def require(user: User, project_id: int, role: Role) -> None:
    if not user.has_role(project_id, role):
        raise PermissionDenied(f"This needs the {role} role. Ask a manager of the project.")
