"""One-time sign-in links, so that no account ever needs a default password."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse

from subjsite.accounts.models import User


class SignInTokens(PasswordResetTokenGenerator):
    """A token holds for three days, and only until its user next signs in."""

    key_salt = "subjsite.accounts.signin"

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        # The parent drops microseconds, which would let a link work twice within a second.
        return f"{user.pk}{user.password}{user.last_login and user.last_login.timestamp()}{timestamp}"


tokens = SignInTokens()


def sign_in_path(user: User) -> str:
    return reverse("sign-in-link", args=[user.pk, tokens.make_token(user)])


def site_owner() -> User:
    """The first superuser, made on the first start."""
    if owner := User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first():
        return owner
    # A member may already be called "owner", and must not be promoted by that.
    name = "owner"
    while User.objects.filter(username__iexact=name).exists():
        name = f"site-{name}"
    return User.objects.create_superuser(name, email="", password=None)
