"""Every route and method, as each role, an outsider and a visitor who is not signed in.

A new route needs its line in tests/routes.txt, and a new kind of id its row in `world`.
"""

import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import get_resolver

from classifiers.models import Application
from corpora.editing.annotating import add_annotation, writable_layer
from corpora.editing.commenting import add_comment
from corpora.waiting_uploads import keep_upload
from lexicon.clues import Clue, Word
from lexicon.editing import add_entry
from subjsite.accounts.invitations import invite
from subjsite.accounts.models import Role
from subjsite.accounts.tokens import KEY_LENGTH, issue_token

LINES = (line.split() for line in Path(__file__).with_name("routes.txt").read_text().splitlines())
LEAST = {words[0]: dict(word.split(":") for word in words[1:]) for words in LINES if words and words[0] != "#"}
pytestmark = pytest.mark.starter
SECRET = "Xylophones"  # in the names and texts of the project, and never to be seen by an outsider
NO_TABLES = {"parameters": {"documents": 0, "clues": 0, "lexicons": []}, "tables": [], "notes": []}


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if not hasattr(pattern, "url_patterns"):
            yield prefix + str(pattern.pattern) or "/", pattern.callback
        elif pattern.app_name != "admin":
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))


def test_every_route_and_every_rest_method_is_listed():
    assert {route for route, _ in routes()} == LEAST.keys()
    for route, view in routes():
        if hasattr(view, "cls"):
            assert set(map(str.lower, view.cls().allowed_methods)) - {"options"} == LEAST[route].keys(), route


@pytest.fixture
def world(project, load, command, manager, colleague):
    """A project with one of everything. Returns the document, and each kind of id by the word before it in a path."""
    project.name = SECRET
    project.save()
    corpus = load([{"name": SECRET, "text": f"{SECRET} voiced anger."}], corpus=SECRET)
    run = command("bootstrap", f"lab/{SECRET}", "--seeds", "anger")["run"]
    model = command("train", f"lab/{SECRET}", "--task", "sentence", "--corpus", SECRET)["model"]
    command("classify", f"lab/{SECRET}", "--corpus", SECRET)
    project.lexicons.update(name=SECRET)
    invitation, link = invite(project=project, author=manager, role="viewer")
    return corpus.documents.get(), {
        "projects": project.slug,
        "corpora": corpus.pk,
        "documents": corpus.documents.get().pk,
        "jobs": project.jobs.listed().first().pk,
        "lexicons": (lexicon := project.lexicons.get()).pk,
        "entries": add_entry(lexicon, Clue((Word(SECRET.lower()),), "weak"), author=manager).pk,
        "lexicon-edits": lexicon.edits.first().pk,
        "lexicon-reports": report_in(load, command),
        "bootstrap-runs": run,
        "seed-suggestions": project.seed_suggestions.create(sentences=1, subjective=1, nouns=[], labels_seen=[]).pk,
        "models": model,
        "experiments": project.experiments.create(name="riloff2003", data=SECRET, seed=0, **NO_TABLES).pk,
        "run-experiment": "riloff2003",
        "snapshots": command("snapshot", f"lab/{SECRET}", SECRET)["snapshot"],
        "predictions": Application.objects.get().layer_id,
        "members": colleague.memberships.get().pk,
        "invitations": invitation.pk,
        "join": link.split("/")[-2],
        "guidelines": project.guidelines.create(text=SECRET).pk,
        "sign-in": f"{manager.pk}/guess",
        "train": "sense",
        "verdicts": 0,
    }


def report_in(load, command):
    finished = {"name": "gold", "kind": "gold", "completed": "2027-01-02T10:00:00Z"}
    load([{"name": "finished", "text": f"{SECRET} voiced anger.", "layers": [finished]}], corpus="finished")
    return command("lexicon_report", f"lab/{SECRET}", "--corpus", "finished")["job"]


def work_of(author, document):
    span = {"type": "agent", "start": 0, "end": 10}
    annotation = add_annotation(author=author, document=document, layer=writable_layer(author, document), **span)
    comment = add_comment(author=author, document=document, text=SECRET, flagged=True)
    return {"annotations": annotation.pk, "changes": document.changes.latest("pk").pk, "comments": comment.pk}


def upload_of(user, project):
    table = SimpleUploadedFile("a.csv", f"text\n{SECRET}\n".encode())
    return keep_upload(table, project=project, user=user, corpus="new", format="", analyse=False).pk


def path_of(route, ids):
    return "/" + re.sub(r"([\w-]+)(/<[\w:]+>)+", lambda part: f"{part[1]}/{ids[part[1]]}", route).lstrip("/")


def send(client, method, route, ids):
    """Each request is undone, so that one deletion does not hide the next route."""
    path = path_of(route, ids)
    body = {"project": "lab", "name": "new", "task": "sentence", "corpora": [SECRET], "revision": 1}
    options = {}
    if route.endswith(("imports/", "imports/preview/")):
        body, options = body | {"file": SimpleUploadedFile("a.txt", b"a")}, {"format": "multipart"}
    with transaction.atomic():
        answer = getattr(client, method)(path, None if method == "get" else body, **options)
        content = answer.getvalue()
        transaction.set_rollback(True)
    return answer, content


def outcome(answer):
    if answer.status_code == 401 or answer.headers.get("Location", "").startswith("/account/login/?next"):
        return "sign in"
    return "allowed" if answer.status_code in (200, 201, 202, 204, 302, 400) else answer.status_code


def expected(who, least):
    if least == "anyone":
        return {"allowed"}
    if least == "owner" and who != "nobody":
        return {403}
    if who in ("nobody", "outsider"):
        return {"sign in" if who == "nobody" else "allowed" if least == "user" else 404}
    if least.startswith("unblinded"):  # any member but a blind annotator, or with "-role" from that role up
        return {403, 404} if who == "annotator" else expected(who, least.partition("-")[2] or "viewer")
    return {"allowed" if least == "user" or Role.values.index(who) >= Role.values.index(least) else 403}


@pytest.mark.parametrize("who", ["nobody", "outsider", *Role.values])
def test_each_route_lets_in_exactly_those_it_should(who, request, world, colleague, api_as, browse_as):
    (document, ids), user = world, None if who == "nobody" else request.getfixturevalue(who)
    ids |= work_of(user if who in ("annotator", "curator", "manager") else colleague, document)
    ids["uploads"] = upload_of(user or colleague, document.corpus.project)
    ids["tokens"] = issue_token(user or colleague)[:KEY_LENGTH]
    api, wrong = api_as(user), []
    for route, methods in LEAST.items():
        for method, least in methods.items():
            answer, content = send(api if route.startswith("api/") else browse_as(user), method, route, ids)
            leaked = who in ("nobody", "outsider") and SECRET.encode() in content and not route.startswith("join/")
            if leaked or outcome(answer) not in expected(who, least):
                wrong.append((method, route, least, answer.status_code, "leaked" * leaked))
    assert wrong == []


def test_only_superusers_reach_the_admin(browse_as, manager):
    assert browse_as(manager).get("/admin/corpora/document/").status_code == 302
