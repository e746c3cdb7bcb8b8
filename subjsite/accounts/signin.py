"""One-time sign-in links, so that no account ever needs a default password."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction

from subjsite.accounts import audit
from subjsite.accounts.models import Action, User


class SignInTokens(PasswordResetTokenGenerator):
    """A token holds for three days, and only until its user next signs in."""

    key_salt = "subjsite.accounts.signin"

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        # The parent drops microseconds, which would let a link work twice within a second.
        return f"{user.pk}{user.password}{user.last_login and user.last_login.timestamp()}{timestamp}"


tokens = SignInTokens()


def sign_in_path(user: User) -> str:
    audit.record_export(f"Made a sign-in link for {user}.", action=Action.ACCOUNT)
    # `reverse` would import every view, which doubles the time that a command takes.
    return f"/sign-in/{user.pk}/{tokens.make_token(user)}/"


def site_owner() -> User:
    """The first superuser, made on the first start."""
    if owner := User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first():
        return owner
    # A member may already be called "owner", and must not be promoted by that.
    name = "owner"
    while User.objects.filter(username__iexact=name).exists():
        name = f"site-{name}"
    with transaction.atomic():
        audit.record(Action.ACCOUNT, f"Made the site's owner, {name}.")
        return User.objects.create_superuser(name, email="", password=None)
