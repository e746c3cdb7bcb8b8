import re
from datetime import timedelta

from django.utils import timezone
from knox.models import AuthToken
from rest_framework.test import APIClient

from subjsite.accounts.tokens import issue_token
from tests.test_access import LEAST

STORE_NOTHING = ("classify/", "seed-check/")


def using(token):
    return APIClient(headers={"Authorization": f"Token {token}"})


def test_a_token_that_knox_stored_can_read_and_write(manager):
    api = using(AuthToken.objects.create(manager)[1])
    assert api.get("/api/v1/account/").json()["token"]["read_only"] is False
    assert api.post("/api/v1/projects/", {"name": "new"}).status_code == 201


def test_a_read_only_token_is_refused_by_every_write_and_every_page(command):
    api = using(command("add_member", "lab", "ana", "--role", "manager", "--read-only")["token"])
    assert api.get("/api/v1/projects/lab/").json()["role"] == "manager"
    for route, methods in LEAST.items():
        for method in (
            methods.keys() - {"get"} if route.startswith("api/") and not route.endswith(STORE_NOTHING) else ()
        ):
            answer = getattr(api, method)("/" + re.sub(r"<[\w:]+>", "1", route))
            assert (answer.status_code, "read-only" in answer.json()["detail"]) == (403, True), route
    assert api.post("/account/").headers["Location"].startswith("/account/login/")


def test_the_account_page_makes_a_token_that_expires(browse_as, viewer):
    page = browse_as(viewer).post("/account/", {"name": "notebook", "days": 30, "read_only": "on"}).text
    api = using(re.search(r'id="new-token">(\w+)', page)[1])
    assert api.get("/api/v1/account/").json()["token"].items() >= {"name": "notebook", "read_only": True}.items()
    assert (AuthToken.objects.get().expiry - timezone.now()).days == 29
    AuthToken.objects.update(expiry=timezone.now() - timedelta(seconds=1))
    answer = api.get("/api/v1/projects/")
    assert (answer.status_code, "expired" in answer.json()["detail"]) == (401, True)


def test_no_token_outlives_the_one_that_made_it(manager, viewer, api_as):
    first = using(issue_token(manager, days=2))
    own = first.get("/api/v1/account/").json()["token"]
    second = first.post("/api/v1/tokens/", {"days": 100}).json()
    third = using(second["token"]).post("/api/v1/tokens/", {}).json()
    assert own["expires_at"] == second["expires_at"] == third["expires_at"]
    assert first.post("/api/v1/projects/lab/invitations/", {"role": "manager"}).status_code == 403
    assert api_as(viewer).delete(f"/api/v1/tokens/{own['key']}/").status_code == 404
    assert first.delete(f"/api/v1/tokens/{own['key']}/").status_code == 204
    assert not AuthToken.objects.filter(user=manager).exists()
