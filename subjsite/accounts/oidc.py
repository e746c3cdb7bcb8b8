"""The pages for signing in through an OpenID provider. allauth speaks the protocol, and decides nothing."""

import logging
from typing import Any

from allauth.account.utils import get_next_redirect_url
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.decorators import rate_limit
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base import AuthError
from allauth.socialaccount.providers.openid_connect.views import callback
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from requests import RequestException

from subjsite.accounts import identities, invitations
from subjsite.accounts.limits import count_wrong_link, limit_wrong_links
from subjsite.accounts.member_views import welcome
from subjsite.accounts.models import User
from subjsite.errors import Refusal
from subjsite.pages import SignedIn, refusals_shown

logger = logging.getLogger(__name__)
NOT_SET_UP = "This site has no single sign-on."


@login_not_required
@require_POST
@never_cache
@rate_limit(action="login")
@limit_wrong_links
def leave(request: HttpRequest) -> HttpResponse:
    """Go to the provider: to accept an invitation, to connect a user who is signed in, or else to sign in."""
    if not settings.OIDC_ISSUER:
        return _turn_back(request, NOT_SET_UP)
    purpose: dict[str, int] = {}
    if secret := request.POST.get("invitation"):
        try:
            purpose["invitation"] = invitations.invitation_for(secret).pk
        except Refusal as refusal:
            count_wrong_link(request)
            return _turn_back(request, str(refusal))
    elif "connect" in request.POST and isinstance(request.user, User):
        purpose["connect"] = request.user.pk
    provider = get_adapter().get_provider(request, settings.OIDC_PROVIDER_ID)
    try:
        target = provider.redirect(request, "login", get_next_redirect_url(request), purpose)["Location"]
    except (RequestException, KeyError) as error:
        return _failed(request, error)
    # Not a redirect: browsers hold every redirect after a form to the policy's `form-action`, even the provider's own.
    response = render(request, "accounts/leaving.html", {"target": target})
    response["Refresh"] = f"0; url={target}"
    return response


@login_not_required
def come_back(request: HttpRequest, provider_id: str) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        return _turn_back(request, NOT_SET_UP)
    try:
        return callback(request, provider_id)
    except RequestException as error:
        return _failed(request, error)


@require_POST
def disconnect(request: SignedIn) -> HttpResponse:
    with refusals_shown(request):
        identities.disconnect(request.user)
        messages.success(request, "You now sign in with your password only.")
    return redirect("account")


class Adapter(DefaultSocialAccountAdapter):
    """Takes over once the provider has answered, so that allauth never makes or matches an account."""

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        try:
            response = _let_in(request, sociallogin)
        except Refusal as refusal:
            response = _turn_back(request, str(refusal))
        raise ImmediateHttpResponse(response)

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: str, exception: Exception | None, **_: Any
    ) -> None:
        if error == AuthError.CANCELLED:
            raise ImmediateHttpResponse(_turn_back(request, f"Signing in with {settings.OIDC_NAME} was cancelled."))
        cause = exception or request.GET.get("error") or "The attempt has expired, or began in another browser."
        raise ImmediateHttpResponse(_failed(request, cause))


def _let_in(request: HttpRequest, arrival: SocialLogin) -> HttpResponse:
    subject, purpose = arrival.account.uid, arrival.state["data"]
    if isinstance(request.user, User) and purpose.get("connect") == request.user.pk:
        identities.connect(request.user, subject)
        messages.success(request, f"You can now sign in with {settings.OIDC_NAME}.")
        return redirect("account")
    if "invitation" in purpose:
        member = identities.accept_with_identity(
            invitation=invitations.pending_invitation(pk=purpose["invitation"]),
            subject=subject,
            wished_name=arrival.user.username or arrival.user.email or arrival.user.get_full_name(),
        )
        login(request, member.user)
        return redirect(welcome(request, member))
    if not (user := identities.user_behind(subject)):
        raise Refusal(
            f"No account here is connected to your sign-in with {settings.OIDC_NAME}. If you have an account, sign in "
            "with a password or a link, and connect it on your account page. If not, ask a manager for an invitation."
        )
    login(request, user)
    return redirect(arrival.get_redirect_url(request) or "home")


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    logger.warning("Signing in through %s failed: %r", settings.OIDC_ISSUER, cause)
    return _turn_back(request, f"Signing in with {settings.OIDC_NAME} failed. Try again. The site's log has the cause.")


def _turn_back(request: HttpRequest, message: str) -> HttpResponse:
    messages.error(request, message)
    return redirect("account" if request.user.is_authenticated else "account_login")
