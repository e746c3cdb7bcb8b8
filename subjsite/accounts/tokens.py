"""API tokens. Only a token's hash is stored, so it can be shown just once."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from knox.models import AuthToken, get_digest_token
from knox.settings import CONSTANTS

from subjsite.accounts.models import TokenTerms, User
from subjsite.errors import Refusal

MAX_DAYS = 3650
KEY_LENGTH = CONSTANTS.TOKEN_KEY_LENGTH


def issue_token(
    user: User, *, name: str = "", read_only: bool = False, days: int | None = None, made_with: AuthToken | None = None
) -> str:
    """A token that is `made_with` another is no stronger, expires no later, and is revoked along with it."""
    if days is not None and not 1 <= days <= MAX_DAYS:
        raise Refusal(f"A token can last from 1 to {MAX_DAYS:,} days.", field="days")
    ends = [timezone.now() + timedelta(days) if days else None, made_with and made_with.expiry]
    digest, token = get_digest_token()
    TokenTerms(
        digest=digest,
        token_key=token[:KEY_LENGTH],
        user=user,
        expiry=min(filter(None, ends), default=None),
        name=name,
        read_only=read_only or is_read_only(made_with),
        made_with=made_with,
    ).save()
    return token


def is_read_only(token: AuthToken | None) -> bool:
    return token is not None and hasattr(token, "terms") and token.terms.read_only


def tokens_of(user: User) -> QuerySet[AuthToken]:
    return AuthToken.objects.filter(user=user).select_related("terms").order_by("created")


def revoke_token(user: User, key: str) -> bool:
    """Whether the user had such a token."""
    return bool(AuthToken.objects.filter(user=user, token_key=key).delete()[0])
