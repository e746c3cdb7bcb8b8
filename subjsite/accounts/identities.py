"""Who a person at the OpenID provider is here.

Only the issuer and the subject identify them. A user name or an email address, which they may be free to choose
there, never leads to an account.
"""

import re
from itertools import chain, count

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from subjsite.accounts import audit
from subjsite.accounts.invitations import accept_invitation
from subjsite.accounts.members import create_user
from subjsite.accounts.models import Action, Invitation, Membership, User
from subjsite.errors import Refusal


def identities() -> QuerySet[SocialAccount]:
    """Those of the present provider. Another may give the same subject to someone else."""
    return SocialAccount.objects.filter(provider=settings.OIDC_ISSUER)


def user_behind(subject: str) -> User | None:
    identity = identities().filter(uid=subject).select_related("user").first()
    if identity and not identity.user.is_active:
        raise Refusal("Your account here is closed. Ask whoever runs this site.")
    return identity.user if identity else None


@transaction.atomic
def connect(user: User, subject: str) -> None:
    identity, new = identities().get_or_create(provider=settings.OIDC_ISSUER, uid=subject, defaults={"user": user})
    if identity.user != user:
        raise Refusal(f"That sign-in with {settings.OIDC_NAME} already belongs to another account here.")
    if new:
        audit.record(Action.ACCOUNT, f"Connected {user} to {settings.OIDC_ISSUER}", user=user)


@transaction.atomic
def disconnect(user: User) -> None:
    if not user.has_usable_password():
        raise Refusal("Set a password first, or you could not sign in again.")
    if identities().filter(user=user).delete()[0]:
        audit.record(Action.ACCOUNT, f"Disconnected {user} from {settings.OIDC_ISSUER}", user=user)


@transaction.atomic
def accept_with_identity(*, invitation: Invitation, subject: str, wished_name: str) -> Membership:
    """A person who is not known here gets a new account, even if one has the name that they wish for."""
    if not (user := user_behind(subject)):
        connect(user := create_user(_free_name(wished_name)), subject)
    return accept_invitation(invitation=invitation, user=user)


def _free_name(wish: str) -> str:
    stem = re.sub(r"[^\w.+-]+", "-", User.normalize_username(wish).partition("@")[0]).strip("-")[:100] or "member"
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
