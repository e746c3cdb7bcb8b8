"""Fetch and authorise in one step: 404 for what the user may not see, 403 for what they may not do."""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.shortcuts import get_object_or_404

from subjsite.accounts.models import Project, Role, User

M = TypeVar("M", bound=Model)


def fetch(user: User, rows: type[M] | QuerySet[M], role: Role = Role.VIEWER, **lookup: Any) -> M:
    scoped: Any = rows if isinstance(rows, QuerySet) else rows._default_manager
    found = get_object_or_404(scoped.visible_to(user), **lookup)
    if role != Role.VIEWER:
        require(user, found.project_id, role)
    return found


def fetch_project(user: User, slug: str, role: Role = Role.VIEWER) -> Project:
    return fetch(user, Project, role, slug=slug)


def require(user: User, project_id: int, role: Role) -> None:
    if not user.has_role(project_id, role):
        raise PermissionDenied(f"This needs the {role} role. Ask a manager of the project.")
