"""The audit trail: what is recorded, by whom, and who reads it."""

import csv
import io
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import Group
from django.db import connection, connections

from lexicon.lexicons import create_lexicon
from subjsite.accounts.audit import record, record_export
from subjsite.accounts.audit_backlog import store_backlog
from subjsite.accounts.models import Action, AuditEntry, User
from subjsite.accounts.projects import create_project
from subjsite.accounts.tokens import issue_token, tokens_of


@pytest.fixture(autouse=True)
def backlog(settings, tmp_path):
    settings.HOME = tmp_path
    return tmp_path / "audit-backlog"


@pytest.fixture
def owner(db):
    return User.objects.create_superuser("owner")


@contextmanager
def recorded():
    """The entries that the block adds, as (project, user, channel, text)."""
    known, added = list(AuditEntry.objects.values_list("pk", flat=True)), []
    yield added
    added += (
        AuditEntry.objects.exclude(pk__in=known).order_by("pk").values_list("project_slug", "user", "channel", "text")
    )


def test_role_changes_say_who_did_what_and_through_which_door(manager, viewer, api_as, browse_as, command, monkeypatch):
    monkeypatch.setenv("LOGNAME", "operator")
    api, member = api_as(manager), viewer.memberships.get().pk
    with recorded() as entries:
        browse_as(manager).post(f"/members/{member}/role/", {"role": "curator"})
        api.patch(f"/api/v1/members/{member}/", {"role": "curator"})  # no change
        api.patch("/api/v1/projects/lab/", {"blind": False})
        api.delete(f"/api/v1/members/{member}/")
        command("add_member", "lab", "viewer", "--role", "annotator")
    assert entries == [
        ("lab", "manager", "page", "Changed the role of viewer from viewer to curator."),
        ("lab", "manager", "rest", "Turned blindness off."),
        ("lab", "manager", "rest", "Removed viewer, who was curator."),
        ("lab", "operator", "command", "Added viewer as annotator."),
    ]
    assert AuditEntry.objects.get(text__startswith="Removed").token == tokens_of(manager).get().token_key[:8]


def test_a_refused_write_leaves_no_entry(manager, document, api_as):
    api = api_as(manager)
    with recorded() as entries:
        assert api.delete(f"/api/v1/members/{manager.memberships.get().pk}/").status_code == 400
        assert api.delete("/api/v1/projects/lab/scheme/part/?type=agent&affected=3").status_code == 409
        assert api.get(f"/api/v1/corpora/{document.corpus_id}/export.jsonl?layer=none").status_code == 400
    assert entries == []


def test_an_invitation_is_followed_to_its_use_and_no_secret_is_kept(manager, api_as):
    api = api_as(manager)
    with recorded() as entries:
        used, unused = (
            api.post("/api/v1/projects/lab/invitations/", {"role": "viewer", "note": n}).json() for n in "AB"
        )
        api.delete(f"/api/v1/invitations/{unused['id']}/")
        newcomer = {"secret": used["link"].split("/")[-2], "username": "new", "password": "a long passphrase"}
        token = api_as(None).post("/api/v1/join/", newcomer).json()["token"]
    assert entries == [
        ("lab", "manager", "rest", f"Made invitation {used['id']} as viewer for “A”, valid for 7 days."),
        ("lab", "manager", "rest", f"Made invitation {unused['id']} as viewer for “B”, valid for 7 days."),
        ("lab", "manager", "rest", f"Revoked invitation {unused['id']} as viewer for “B”."),
        ("lab", "new", "rest", f"Added new as viewer, by invitation {used['id']} from manager."),
        ("", "new", "rest", f"Made the API token {token[:8]}… of new, which can write."),
    ]


def test_sign_in_links_and_revoked_tokens_are_recorded(viewer, command, client):
    token = issue_token(viewer)
    with recorded() as entries:
        client.get(command("sign_in_link", "viewer", "--url", "")["link"])
        client.post("/account/", {"revoke": token[:15]})
    assert entries[0][2:] == ("command", "Made a sign-in link for viewer.")
    assert entries[1:] == [
        ("", "viewer", "page", "Signed in with a link."),
        ("", "viewer", "page", f"Revoked the API token {token[:8]}… of viewer, and any that were made with it."),
    ]


@pytest.mark.starter
def test_exports_and_deletions_are_recorded(project, document, manager, api_as, command, tmp_path):
    api, corpus = api_as(manager), f"/api/v1/corpora/{document.corpus_id}"
    lexicon = f"/api/v1/lexicons/{create_lexicon(project, name='verbs').pk}"
    snapshot = f"/api/v1/snapshots/{command('snapshot', 'lab/news', 'v1')['snapshot']}"
    model = command("train", "lab/rules", "--task", "sentence", "--corpus", "news", "--method", "rules")["model"]
    with recorded() as entries:
        api.get(f"{corpus}/export-report/")  # figures, and no data
        api.get(f"{corpus}/export.jsonl")
        api.get(f"{lexicon}/export.tff")
        api.get(f"{snapshot}/download/").getvalue()
        api.get("/api/v1/projects/lab/senses/labels.csv")
        api.get("/api/v1/projects/lab/concordance.csv?q=plan")
        command("export_corpus", "lab/news", "--output", tmp_path / "out", "--type", "agent")
        command("snapshot", "lab/v1", "--output", tmp_path / "out")
        command("export_sense_labels", "lab", "--output", tmp_path / "out")
        for address in (lexicon, snapshot, f"/api/v1/models/{model}", f"/api/v1/documents/{document.pk}"):
            api.delete(f"{address}/")
        api.delete(f"{corpus}/bin/")
        api.delete("/api/v1/projects/lab/scheme/part/?type=agent")
    assert {entry[0] for entry in entries} == {"lab"}
    assert [entry[3] for entry in entries] == [
        "Exported 1 document of the corpus “news” as JSONL. Layers: gold.",
        "Exported 0 entries of the lexicon “verbs” as tff.",
        "Exported the snapshot “v1”.",
        "Exported 0 sense labels.",
        "Exported 1 hit of the concordance.",
        "Exported 1 document of the corpus “news” as JSONL. Layers: gold. Types: agent.",
        "Exported the snapshot “v1”.",
        "Exported 0 sense labels.",
        "Deleted the lexicon “verbs”, with 0 entries.",
        "Deleted the snapshot “v1”.",
        "Deleted the model rules@1, with 0 layers of predictions.",
        "Moved to the bin: 1 document of the corpus “news” (wire-17).",
        "Deleted for good: 1 document of the corpus “news” (wire-17).",
        "Deleted the scheme's type “agent”, which 0 annotations used.",
    ]


def test_the_admins_writes_are_recorded(project, viewer, curator, owner, browse_as):
    admin, member = browse_as(owner), viewer.memberships.get().pk
    members = {"TOTAL_FORMS": 1, "INITIAL_FORMS": 1, "0-id": member, "0-user": viewer.pk, "0-role": "manager"}
    form = {"slug": "lab", "name": "lab", "first_scheme": "mpqa"} | {f"memberships-{k}": v for k, v in members.items()}
    promotion = {"username": "viewer", "is_active": 1, "is_superuser": 1, "date_joined_0": "2027-01-02"}
    with recorded() as entries:
        admin.post(f"/admin/accounts/project/{project.pk}/change/", form)
        admin.post(f"/admin/accounts/user/{viewer.pk}/change/", promotion | {"date_joined_1": "10:00"})
        admin.post("/admin/knox/authtoken/add/", {"user": viewer.pk})
        admin.post("/admin/auth/group/add/", {"name": "helpers"})
        admin.post("/admin/accounts/user/", {"action": "delete_selected", "_selected_action": curator.pk, "post": 1})
    assert Group.objects.exists()
    assert {entry[1:3] for entry in entries} == {("owner", "admin")}
    assert [(slug, text.split(". ")[0]) for slug, _, _, text in entries] == [
        ("lab", "Changed the role of viewer from viewer to manager."),
        ("lab", "Turned blindness off."),
        ("lab", "Edited the project “lab”"),
        ("", "Edited the user “viewer” (superuser)"),
        ("", f"Added the API token {tokens_of(viewer).get().token_key[:8]}… of viewer."),
        ("", "Added the group “helpers”."),
        ("", "Deleted the user “curator”."),
        ("lab", "Removed curator, who was curator, with their account."),
    ]
    assert admin.get("/admin/accounts/auditentry/").status_code == 404


def test_entries_outlive_their_project_and_user_and_do_not_pass_to_a_namesake(
    manager, outsider, owner, api_as, browse_as
):
    api_as(manager).delete("/api/v1/projects/lab/")
    manager.delete()
    create_project(name="lab", manager=outsider)
    seen = api_as(outsider).get("/api/v1/projects/lab/audit/").json()["results"]
    assert [entry["text"] for entry in seen] == ["Added outsider as manager, on creating the project."]
    [entry] = api_as(owner).get("/api/v1/audit/?action=deletion").json()["results"]
    assert (entry["user"], entry["project_slug"], entry["text"]) == ("manager", "lab", "Deleted the project “lab”.")
    assert 'lab <span class="badge">deleted</span>' in browse_as(owner).get("/audit/").text


def test_page_rest_and_csv_filter_alike(project, manager, api_as, browse_as, django_assert_max_num_queries):
    for day in range(1, 31):
        for user in ("=ann", "=Ann", "bob"):
            at = datetime(2026, 6, day, 23, 59, tzinfo=UTC)
            AuditEntry.objects.create(project=project, at=at, user=user, action="export", text=f"Day {day}.")
    query, api, pages = (
        "?user=%3DANN&action=export&q=day&since=2026-06-02&until=2026-06-29",
        api_as(manager),
        browse_as(manager),
    )
    assert api.get(f"/api/v1/projects/lab/audit/{query}").json()["count"] == 56
    with django_assert_max_num_queries(6):
        last = pages.get(f"/projects/lab/audit/{query}&page=2").context
    assert [entry.text for entry in last["page"]] == ["Day 4.", "Day 4.", "Day 3.", "Day 3.", "Day 2.", "Day 2."]
    lines = list(csv.DictReader(io.StringIO(pages.get(last["download"]).getvalue().decode("utf-8-sig"))))
    assert (len(lines), lines[0]["at"], lines[0]["user"]) == (56, "2026-06-02T23:59:00Z", "'=ann")
    assert "cannot be used for: since" in pages.get("/projects/lab/audit/?since=June").text


def test_text_that_no_database_stores_is_spelt_out(db):
    record(Action.SITE, "Read a\0b\udcff.")
    assert AuditEntry.objects.get().text == r"Read a\x00b\udcff."


@contextmanager
def another_writer():
    """A second connection holds what an audit entry would wait for."""
    other = connections.create_connection("default")
    with closing(other), other.cursor() as cursor:
        cursor.execute(
            "BEGIN IMMEDIATE" if other.vendor == "sqlite" else "BEGIN; LOCK accounts_auditentry IN SHARE MODE"
        )
        yield
        cursor.execute("ROLLBACK")


def test_an_export_does_not_wait_for_the_database(transactional_db, manager, document, api_as, backlog, caplog):
    api, export = api_as(manager), f"/api/v1/corpora/{document.corpus_id}/export.jsonl"
    with another_writer():
        backlog.touch()  # so that no file can be written in it either, as on a full disk
        assert b"wire-17" in api.get(export).getvalue()
        assert "cannot be stored" in caplog.text and "Exported 1 document" in caplog.text
        backlog.unlink()
        assert b"wire-17" in api.get(export).getvalue()
        assert store_backlog() == 1
    [waiting] = backlog.iterdir()
    copy = waiting.read_bytes()
    assert api.get("/api/v1/projects/lab/audit/?action=export").json()["count"] == 1
    waiting.write_bytes(copy)  # as after a crash between storing it and removing its file
    [entry] = api.get("/api/v1/projects/lab/audit/?action=export").json()["results"]
    assert (entry["user"], entry["channel"], list(backlog.iterdir())) == ("manager", "rest", [])
    if connection.vendor == "sqlite":
        assert connection.cursor().execute("PRAGMA busy_timeout").fetchone() == (60_000,)


def test_a_backup_has_the_entries_that_waited(transactional_db, project, command, tmp_path):
    with another_writer():
        record_export("Exported while busy.", project=project)
    with ZipFile(command("backup", tmp_path)["path"]) as backup:
        assert b"Exported while busy." in backup.read("tables/accounts_auditentry")
    assert project.audit_entries.filter(text="Exported while busy.").count() == 1
