"""API tokens. Only a token's hash is stored, so it can be shown just once."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from knox.models import AuthToken, get_digest_token
from knox.settings import CONSTANTS

from subjsite.accounts import audit
from subjsite.accounts.models import Action, TokenTerms, User
from subjsite.errors import Refusal

MAX_DAYS = 3650
KEY_LENGTH = CONSTANTS.TOKEN_KEY_LENGTH


@transaction.atomic
def issue_token(
    user: User, *, name: str = "", read_only: bool = False, days: int | None = None, made_with: AuthToken | None = None
) -> str:
    """A token that is `made_with` another is no stronger, expires no later, and is revoked along with it."""
    if days is not None and not 1 <= days <= MAX_DAYS:
        raise Refusal(f"A token can last from 1 to {MAX_DAYS:,} days.", field="days")
    ends = [timezone.now() + timedelta(days) if days else None, made_with and made_with.expiry]
    digest, token = get_digest_token()
    terms = TokenTerms(
        digest=digest,
        token_key=token[:KEY_LENGTH],
        user=user,
        expiry=min(filter(None, ends), default=None),
        name=name,
        read_only=read_only or is_read_only(made_with),
        made_with=made_with,
    )
    terms.save()
    can, ends_on = "read" if terms.read_only else "write", f" until {terms.expiry:%Y-%m-%d}" if terms.expiry else ""
    audit.record(Action.TOKEN, f"Made {token_title(terms)}, which can {can}{ends_on}.", user=user)
    return token


def is_read_only(token: AuthToken | None) -> bool:
    return token is not None and hasattr(token, "terms") and token.terms.read_only


def tokens_of(user: User) -> QuerySet[AuthToken]:
    return AuthToken.objects.filter(user=user).select_related("terms").order_by("created")


def token_title(token: AuthToken) -> str:
    return f"the API token {token.token_key[: audit.SHOWN_KEY]}… of {token.user}"


@transaction.atomic
def revoke_token(user: User, key: str) -> bool:
    """Whether the user had such a token."""
    tokens = list(AuthToken.objects.filter(user=user, token_key=key))
    for token in tokens:
        audit.record(Action.TOKEN, f"Revoked {token_title(token)}, and any that were made with it.")
        token.delete()
    return bool(tokens)
