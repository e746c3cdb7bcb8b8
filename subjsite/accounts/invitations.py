"""Invitations: links that let one person into a project."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from subjsite.accounts import audit
from subjsite.accounts.members import create_user, give_role, lock_members
from subjsite.accounts.models import Action, Invitation, Membership, Project, User, at_least
from subjsite.errors import Refusal
from subjsite.wording import counted

DAYS, MAX_DAYS = 7, 90
SPENT = "This invitation has been used, was revoked or has expired. Ask a manager of the project for a new one."


@transaction.atomic
def invite(*, project: Project, author: User, role: str, note: str = "", days: int = DAYS) -> tuple[Invitation, str]:
    """Returns the invitation and the path of its link. Only a hash is stored, so the link cannot be shown again."""
    secret = secrets.token_urlsafe(24)
    invitation = project.invitations.create(
        digest=_digest(secret), role=role, note=note, created_by=author, expires_at=timezone.now() + timedelta(days)
    )
    audit.record(Action.INVITATION, f"Made {_title(invitation)}, valid for {counted(days, 'day')}.", project=project)
    return invitation, reverse("join", args=[secret])


@transaction.atomic
def revoke_invitation(invitation: Invitation) -> None:
    if Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        audit.record(Action.INVITATION, f"Revoked {_title(invitation)}.", project=invitation.project)


def invitation_for(secret: str) -> Invitation:
    return pending_invitation(digest=_digest(secret))


def pending_invitation(**lookup: object) -> Invitation:
    if found := Invitation.objects.pending().select_related("project").filter(**lookup).first():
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
    how = f"by invitation {invitation.pk} from {invitation.created_by}"
    return give_role(invitation.project, user, invitation.role, actor=user, how=how)


@transaction.atomic
def accept_as_newcomer(*, invitation: Invitation, username: str, password: str) -> Membership:
    try:
        validate_password(password)
    except ValidationError as error:
        raise Refusal(" ".join(error.messages), field="password") from None
    return accept_invitation(invitation=invitation, user=create_user(username, password))


def _title(invitation: Invitation) -> str:
    return f"invitation {invitation.pk} as {invitation.role}" + (f" for “{invitation.note}”" if invitation.note else "")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
