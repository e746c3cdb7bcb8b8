"""Rate limits, CSRF and the lack of an open sign-up."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.conf import settings
from django.core.cache import caches
from django.test import Client

from subjsite.accounts.invitations import invite
from subjsite.accounts.models import Project, User
from subjsite.accounts.signin import sign_in_path

PASSWORD = "a long walk by the river"


@pytest.fixture
def ana(db):
    return User.objects.create_user("ana", password=PASSWORD)


def sign_in(name, password, **origin):
    answer = Client(**origin).post("/account/login/", {"login": name, "password": password})
    return "in" if answer.status_code == 302 else "limited" if "too many" in answer.text else "wrong"


def test_five_wrong_passwords_lock_a_name_from_every_address_and_outlast_a_restart(ana):
    names = ["ana", "ANA", " ana", "Ana", "ana"]
    assert {sign_in(name, "wrong", REMOTE_ADDR=f"192.0.2.{n}") for n, name in enumerate(names)} == {"wrong"}
    del caches["default"]
    assert sign_in("ana", PASSWORD, REMOTE_ADDR="192.0.2.99") == "limited"
    assert "Projects" in Client().get(sign_in_path(ana), follow=True).text


def test_another_letter_with_the_same_capital_gives_no_more_tries(db):
    assert [sign_in(name, "wrong") for name in ["sam"] * 5 + ["ſam"]] == ["wrong"] * 5 + ["limited"]


@pytest.mark.parametrize(("proxies", "with_another_header"), [(0, "limited"), (1, "in")])
def test_an_address_is_limited_and_only_a_declared_proxy_can_name_it(ana, settings, proxies, with_another_header):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    for n in range(20):
        assert sign_in(f"user{n}", "wrong", HTTP_X_FORWARDED_FOR=f"198.51.100.{n}, 192.0.2.1") == "wrong"
    assert sign_in("ana", PASSWORD, HTTP_X_FORWARDED_FOR="198.51.100.77, 192.0.2.1") == "limited"
    assert sign_in("ana", PASSWORD, HTTP_X_FORWARDED_FOR="192.0.2.2") == with_another_header


def test_one_of_many_simultaneous_requests_gets_the_counters_lock():
    together = Barrier(8)

    def take(key):
        cache = caches["default"]
        together.wait()
        return cache.add(key, True)

    with ThreadPoolExecutor(8) as pool:
        assert {sum(pool.map(take, [f"lock-{round}"] * 8)) for round in range(10)} == {1}


def test_wrong_links_are_limited_and_right_ones_do_not_count(project, manager):
    _, invitation = invite(project=project, author=manager, role="viewer")
    visitor = Client()
    for n in range(10):
        assert visitor.get(invitation).status_code == 200
        assert visitor.get(f"/join/wrong{n}/").status_code == 404
        assert visitor.get(f"/sign-in/{manager.pk}/wrong{n}/").status_code == 302
    for link in (invitation, sign_in_path(manager)):
        answer = visitor.get(link)
        assert answer.status_code == 429 and "Wait a minute" in answer.text
    assert Client(REMOTE_ADDR="192.0.2.2").get(invitation).status_code == 200


def test_guesses_at_the_present_password_are_limited(ana, browse_as):
    pages = browse_as(ana)
    answers = [pages.post("/account/password/", {"oldpassword": "wrong"}).status_code for _ in range(6)]
    assert answers == [200] * 5 + [429]


def test_the_admin_checks_no_password(browse_as, viewer):
    owner = User.objects.create_superuser("owner", password=PASSWORD)
    member = browse_as(viewer)
    assert member.post("/admin/login/", {"username": "owner", "password": PASSWORD}).status_code == 403
    assert member.get("/admin/").status_code == 302
    assert browse_as(owner).post("/admin/password_change/")["Location"] == "/account/password/"


@pytest.mark.parametrize("path", ["/account/signup/", "/accounts/signup/", "/account/password/reset/"])
def test_there_is_no_sign_up_or_reset_page(db, path):
    assert Client().get(path).status_code == 404


def test_a_session_writes_only_with_the_token_and_from_the_site(viewer):
    pages = Client(enforce_csrf_checks=True)
    pages.force_login(viewer)
    pages.get("/")
    token = {"X-CSRFToken": pages.cookies[settings.CSRF_COOKIE_NAME].value}
    for headers in ({}, token | {"Origin": "https://elsewhere.example"}):
        assert "This form was refused" in pages.post("/", {"name": "new"}, headers=headers).text
        assert pages.post("/api/v1/projects/", {"name": "new"}, headers=headers).status_code == 403
    assert not Project.objects.filter(name="new").exists()
    assert pages.post("/", {"name": "new"}, headers=token).status_code == 302


@pytest.mark.parametrize("path", ["/account/login/", "/nowhere/", "/api/v1/projects/"])
def test_answers_allow_only_the_sites_own_scripts_and_no_framing(db, path):
    answer = Client().get(path)
    policy = dict(rule.split(" ", 1) for rule in answer["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["form-action"] == "'self'" and "script-src" not in policy
    assert policy["object-src"] == policy["base-uri"] == policy["frame-ancestors"] == "'none'"
