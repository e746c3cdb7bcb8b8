import re
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError
from django.test import Client
from knox.models import AuthToken

from subjsite.accounts.models import Project, User


def test_a_link_signs_in_once(command, annotator):
    path = urlsplit(command("sign_in_link", "annotator")["link"]).path
    first, second = Client(), Client()
    assert "Projects" in first.get(path, follow=True).text
    assert "has been used" in second.get(path, follow=True).text
    assert second.get("/projects/lab/").status_code == 302


def test_a_member_called_owner_does_not_become_the_sites_owner(command):
    command("add_member", "lab", "owner", "--role", "viewer")
    command("sign_in_link")
    assert dict(User.objects.values_list("username", "is_superuser")) == {"owner": False, "site-owner": True}
    assert not any(user.has_usable_password() for user in User.objects.all())


def test_a_member_sets_a_password_and_signs_in_with_it(browse_as, annotator):
    password = "a long walk by the river"
    pages = browse_as(annotator)
    assert "Choose a password" in pages.get("/account/password/", follow=True).text
    pages.post("/account/password/set/", {"password1": password, "password2": password})
    fresh = Client()
    assert "not correct" in fresh.post("/account/login/", {"login": "annotator", "password": "wrong"}).text
    fresh.post("/account/login/", {"login": "annotator", "password": password})
    assert fresh.get("/projects/lab/").status_code == 200


def test_the_admin_has_no_sign_in_form_of_its_own(db):
    assert Client().get("/admin/login/").headers["Location"].startswith("/account/login/")


def test_add_member_makes_the_project_and_a_token_that_is_stored_hashed(command):
    token = command("add_member", "Media Lab", "ana", "--role", "curator", "--token")["token"]
    answer = Client().get("/api/v1/projects/", headers={"Authorization": f"Token {token}"})
    assert [project["slug"] for project in answer.json()["results"]] == ["media-lab"]
    assert token not in str(list(AuthToken.objects.values()))
    assert AuthToken.objects.get().expiry is None


def test_a_bad_user_name_leaves_no_project_behind(command):
    with pytest.raises(CommandError, match="valid username"):
        command("add_member", "lab", "not a name", "--role", "viewer")
    assert not Project.objects.exists()


def test_a_revoked_token_stops_working(browse_as, viewer):
    pages = browse_as(viewer)
    token = re.search(r'id="new-token">(\w+)', pages.post("/account/").text)[1]
    headers = {"Authorization": f"Token {token}"}
    assert Client().get("/api/v1/projects/", headers=headers).status_code == 200
    pages.post("/account/", {"revoke": AuthToken.objects.get().token_key})
    assert Client().get("/api/v1/projects/", headers=headers).status_code == 401
