"""Invitations: links that let one person into a project."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from subjsite.accounts.members import create_user, lock_members
from subjsite.accounts.models import Invitation, Membership, Project, User, at_least
from subjsite.errors import Refusal

DAYS, MAX_DAYS = 7, 90
SPENT = "This invitation has been used, was revoked or has expired. Ask a manager of the project for a new one."


def invite(*, project: Project, author: User, role: str, note: str = "", days: int = DAYS) -> tuple[Invitation, str]:
    """Returns the invitation and the path of its link. Only a hash is stored, so the link cannot be shown again."""
    secret = secrets.token_urlsafe(24)
    invitation = project.invitations.create(
        digest=_digest(secret), role=role, note=note, created_by=author, expires_at=timezone.now() + timedelta(days)
    )
    return invitation, reverse("join", args=[secret])


def revoke_invitation(invitation: Invitation) -> None:
    invitation.delete()


def invitation_for(secret: str) -> Invitation:
    if found := Invitation.objects.pending().select_related("project").filter(digest=_digest(secret)).first():
        return found
    raise Refusal(SPENT, field="secret")


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> Membership:
    """A member who would gain nothing keeps their role, and leaves the link unused for the person it was meant for."""
    memberships = lock_members(invitation.project)
    if (held := memberships.filter(user=user).first()) and at_least(held.role, invitation.role):
        return held
    if not Invitation.objects.pending().filter(pk=invitation.pk).delete()[0]:
        raise Refusal(SPENT, field="secret")
    return memberships.update_or_create(project=invitation.project, user=user, defaults={"role": invitation.role})[0]


@transaction.atomic
def accept_as_newcomer(*, invitation: Invitation, username: str, password: str) -> Membership:
    try:
        validate_password(password)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages), field="password") from None
    return accept_invitation(invitation=invitation, user=create_user(username, password))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
