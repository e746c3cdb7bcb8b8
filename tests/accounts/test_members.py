from datetime import timedelta

import pytest
from django.utils import timezone

from corpora.models import Annotation, Change
from subjsite.accounts.invitations import accept_invitation, invite
from subjsite.accounts.models import Invitation, User
from subjsite.errors import Refusal

PASSWORD = "a long way round"


def newcomer(name="nadia", password=PASSWORD):
    return {"username": name, "password": password, "again": password}


def role_of(user, project):
    return project.memberships.filter(user=user).values_list("role", flat=True).first()


def address(user, project):
    return f"/api/v1/members/{project.memberships.get(user=user).pk}/"


@pytest.fixture
def link(project, manager):
    return invite(project=project, author=manager, role="annotator")[1]


def test_a_newcomer_follows_a_link_picks_a_name_and_is_in(browse_as, manager, project):
    page = browse_as(manager).post("/projects/lab/members/", {"role": "curator", "days": 7})
    pages = browse_as(None)
    assert "Join lab" in pages.get(page.context["new_link"]).text
    assert pages.post(page.context["new_link"], newcomer()).url == "/projects/lab/"
    assert pages.get("/projects/lab/").status_code == 200
    nadia = User.objects.get(username="nadia")
    assert role_of(nadia, project) == "curator"
    assert nadia.check_password(PASSWORD)


def test_the_secret_is_neither_stored_nor_shown_again(link, api_as, browse_as, manager):
    secret = link.split("/")[-2]
    assert secret not in str(Invitation.objects.values().get())
    assert secret not in browse_as(manager).get("/projects/lab/members/").text
    assert secret not in api_as(manager).get("/api/v1/projects/lab/invitations/").text


def test_a_link_works_once(link, browse_as):
    browse_as(None).post(link, newcomer())
    assert browse_as(None).post(link, newcomer("second")).status_code == 404
    assert not User.objects.filter(username="second").exists()


def test_of_two_people_who_opened_one_link_only_the_first_gets_in(link, viewer, outsider):
    first, second = Invitation.objects.get(), Invitation.objects.get()
    accept_invitation(invitation=first, user=viewer)
    with pytest.raises(Refusal, match="has been used"):
        accept_invitation(invitation=second, user=outsider)


def test_an_expired_link_says_so(link, browse_as):
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert "has expired" in browse_as(None).post(link, newcomer()).text
    assert not User.objects.filter(username="nadia").exists()


def test_a_revoked_link_lets_no_one_in(link, browse_as, manager):
    browse_as(manager).post(f"/invitations/{Invitation.objects.get().pk}/revoke/")
    assert browse_as(None).get(link).status_code == 404


def test_a_signed_in_user_joins_by_confirming_and_not_by_looking(link, browse_as, outsider, project):
    browse_as(outsider).get(link)
    assert role_of(outsider, project) is None
    browse_as(outsider).post(link)
    assert role_of(outsider, project) == "annotator"


def test_an_invitation_raises_a_role_but_never_lowers_one(link, browse_as, curator, viewer, project):
    browse_as(curator).post(link)
    browse_as(viewer).post(link)
    assert (role_of(curator, project), role_of(viewer, project)) == ("curator", "annotator")


@pytest.mark.parametrize(
    ("form", "field"),
    [
        (newcomer("MANAGER"), "username"),
        (newcomer("ｍａｎａｇｅｒ"), "username"),
        (newcomer("no spaces"), "username"),
        (newcomer(password="password"), "password"),
        (newcomer() | {"again": "something else"}, "again"),
    ],
)
def test_a_taken_name_or_a_poor_password_is_refused_and_the_link_still_works(link, browse_as, form, field):
    assert list(browse_as(None).post(link, form).context["form"].errors) == [field]
    assert not User.objects.get().has_usable_password()
    assert Invitation.objects.exists()


def test_a_script_can_invite_and_accept(api_as, manager):
    made = api_as(manager).post("/api/v1/projects/lab/invitations/", {"role": "viewer"}).json()
    joined = api_as(None).post("/api/v1/join/", {"secret": made["link"].split("/")[-2], **newcomer()}).json()
    members = api_as(None).get("/api/v1/projects/lab/members/", HTTP_AUTHORIZATION=f"Token {joined['token']}")
    assert {m["username"]: m["role"] for m in members.json()["results"]} == {"manager": "manager", "nadia": "viewer"}


def test_only_managers_see_who_is_invited(project, manager, curator, browse_as):
    invite(project=project, author=manager, role="viewer", note="The reviewer")
    assert "The reviewer" in browse_as(manager).get("/projects/lab/members/").text
    assert "The reviewer" not in browse_as(curator).get("/projects/lab/members/").text


def test_removing_a_member_keeps_their_work_for_when_they_return(api_as, browse_as, manager, annotator, document, link):
    span = {"type": "agent", "start": 0, "end": 7}
    pk = api_as(annotator).post(f"/api/v1/documents/{document.pk}/annotations/", span).json()["id"]
    browse_as(manager).post(f"/members/{annotator.memberships.get().pk}/remove/")
    assert api_as(annotator).get(f"/api/v1/annotations/{pk}/").status_code == 404
    assert Annotation.objects.get().layer.user == Change.objects.get().author == annotator
    browse_as(annotator).post(link)
    assert api_as(annotator).get(f"/api/v1/annotations/{pk}/").status_code == 200


def test_the_last_manager_can_neither_step_down_nor_leave(api_as, manager, curator, project):
    api, own = api_as(manager), address(manager, project)
    assert api.patch(own, {"role": "viewer"}).status_code == api.delete(own).status_code == 400
    assert api.patch(address(curator, project), {"role": "manager"}).json()["role"] == "manager"
    assert api.delete(own).status_code == 204


def test_a_former_manager_cannot_come_back_through_their_own_link(link, api_as, browse_as, manager, curator, project):
    browse_as(manager).post(f"/members/{curator.memberships.get().pk}/role/", {"role": "manager"})
    api_as(curator).delete(address(manager, project))
    assert browse_as(manager).post(link).status_code == 404


def test_renaming_a_project_keeps_its_address(browse_as, manager, project):
    browse_as(manager).post("/projects/lab/settings/", {"name": "Opinions", "description": "Editorials"})
    project.refresh_from_db()
    assert (project.slug, project.name, project.description, project.blind) == ("lab", "Opinions", "Editorials", False)


@pytest.mark.parametrize("encoding", ["json", "multipart"])
def test_a_patch_that_does_not_mention_blindness_leaves_it_on(api_as, manager, encoding):
    assert api_as(manager).patch("/api/v1/projects/lab/", {"name": "Opinions"}, format=encoding).json()["blind"]
    assert not api_as(manager).patch("/api/v1/projects/lab/", {"blind": False}, format=encoding).json()["blind"]
