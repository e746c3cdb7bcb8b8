from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.http import HttpRequest


class ClosedAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "too_many_login_attempts": "There have been too many wrong passwords for this name or from your address. "
        "Wait five minutes, then try again."
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def pre_authenticate(self, request: HttpRequest, **credentials: str) -> None:
        """PostgreSQL compares names in upper case, so “ſam” must count as a try at the account of “sam”."""
        super().pre_authenticate(request, username=credentials.get("username", "").upper())


def ways_in(request: HttpRequest) -> dict[str, str]:
    """A context processor. `oidc_name` is empty on a site without single sign-on."""
    return {"oidc_name": settings.OIDC_NAME if settings.OIDC_ISSUER else ""}
