"""Single sign-on, against a real OpenID provider on this machine."""

import socket
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
from django.test import Client
from oidc_provider_mock import run_server_in_thread

from subjsite.accounts.invitations import invite
from subjsite.accounts.models import Invitation, User


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch, run_server_in_thread() as server:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        patch.setenv("no_proxy", "*")
        yield f"http://127.0.0.1:{server.server_port}"


def use_provider(settings, issuer):
    client = {"provider_id": "oidc", "client_id": "lab", "secret": "s", "settings": {"server_url": issuer}}
    settings.OIDC_ISSUER, settings.OIDC_NAME = issuer, "Campus"
    settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [client]}}


@pytest.fixture(autouse=True)
def provider(db, settings, issuer):
    use_provider(settings, issuer)


@pytest.fixture
def secret(project, manager):
    return invite(project=project, author=manager, role="curator")[1].split("/")[2]


def way_back(pages, answer, **form):
    """Press the site's button, answer the provider's form, and return the address that it sends the browser to."""
    target = pages.post("/account/oidc/", form)["Refresh"].removeprefix("0; url=")
    return requests.post(target, data=answer, allow_redirects=False).headers["Location"]


def sign_in(subject, pages=None, **form):
    pages = pages or Client()
    return pages.get(way_back(pages, {"sub": subject}, **form), follow=True)


def who(answer):
    return answer.wsgi_request.user.get_username()


def test_a_stranger_gets_no_account_even_with_a_members_name_and_verified_email(issuer, manager):
    User.objects.update(email="m@example.org")
    claims = {"preferred_username": "manager", "email": "m@example.org", "email_verified": True}
    requests.put(f"{issuer}/users/manager", json=claims).raise_for_status()
    answer = sign_in("manager")
    assert "No account here is connected" in answer.text and who(answer) == ""
    assert User.objects.count() == 1


def test_an_invited_person_gets_an_account_of_their_own_and_signs_in_again(issuer, secret):
    requests.put(f"{issuer}/users/u1", json={"preferred_username": "Manager@example.org"}).raise_for_status()
    assert "Join with Campus" in Client().get(f"/join/{secret}/").text
    answer = sign_in("u1", invitation=secret)
    assert who(answer) == "Manager-2" and "You have the curator role in lab" in answer.text
    assert not Invitation.objects.exists() and not answer.wsgi_request.user.has_usable_password()
    assert sign_in("u1", next="/projects/lab/members/").redirect_chain == [("/projects/lab/members/", 302)]
    assert sign_in("u1", next="https://elsewhere.example/").redirect_chain == [("/", 302)]


def test_an_invitation_that_is_revoked_meanwhile_makes_no_account(secret):
    back = way_back(pages := Client(), {"sub": "u2"}, invitation=secret)
    Invitation.objects.all().delete()
    assert "was revoked" in pages.get(back, follow=True).text
    assert "was revoked" in pages.post("/account/oidc/", {"invitation": secret}, follow=True).text
    assert User.objects.count() == 1


def test_a_member_connects_and_disconnects(browse_as, viewer, curator):
    assert "Disconnect Campus" in sign_in("u3", pages := browse_as(viewer), connect="").text
    assert "belongs to another account" in sign_in("u3", browse_as(curator), connect="").text
    assert who(sign_in("u3")) == "viewer"
    assert "Set a password first" in pages.post("/account/oidc/disconnect/", follow=True).text
    viewer.set_password("a long walk by the river")
    viewer.save()
    browse_as(viewer).post("/account/oidc/disconnect/")
    assert who(sign_in("u3")) == ""


def test_a_closed_account_and_another_providers_subject_stay_out(browse_as, viewer, settings):
    sign_in("u4", browse_as(viewer), connect="")
    User.objects.update(is_active=False)
    assert "is closed" in sign_in("u4").text
    User.objects.update(is_active=True)
    settings.OIDC_ISSUER += "/another"
    assert "No account here is connected" in sign_in("u4").text


def test_an_answer_works_only_in_the_browser_that_asked(browse_as, viewer, curator):
    back = way_back(browse_as(viewer), {"sub": "u5"}, connect="")
    assert "failed" in browse_as(curator).get(back, follow=True).text
    assert who(sign_in("u5")) == ""


def test_a_cancelled_sign_in_and_a_provider_that_is_down_are_explained(settings):
    target = (pages := Client()).post("/account/oidc/")["Refresh"]
    denied = {"error": "access_denied", "state": parse_qs(urlsplit(target).query)["state"]}
    assert "was cancelled" in pages.get("/account/oidc/callback/", denied, follow=True).text
    back = way_back(pages, {"sub": "u6"})
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        use_provider(settings, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        assert "Signing in with Campus failed" in pages.get(back, follow=True).text
        assert "Signing in with Campus failed" in pages.post("/account/oidc/", follow=True).text
