"""A project whose every name is markup of some kind, read through every route and the links on its pages."""

import csv
import io
import re
from email.message import Message
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from django.urls import resolve
from lxml import etree, html

from classifiers.models import Application
from lexicon.lexicons import create_lexicon
from lexicon.models import Entry
from subjsite.accounts.invitations import invite
from subjsite.accounts.models import User
from subjsite.accounts.tokens import issue_token
from tests import test_access
from tests.test_access import LEAST, path_of, upload_of, work_of, world  # noqa: F401

# A formula, the end of either kind of attribute, a tag, matplotlib's and LaTeX's mathematics, and a Markdown link.
NAME = """=<evil>" evil ' evil ${evil^$ [e](evil) &lt; Critics"""
LONG = f"{NAME} </script></textarea></title><evil> \\evil % \r\nX-Evil: 1\n\n[e](javascript:evil)"
KEYS = {NAME: LONG, "items": NAME, "keys": NAME, "values": NAME}  # a template would take these for a dict's methods


def record():
    def layer(name, value, label):
        spans = [
            {"id": 1, "type": NAME, "start": 0, "end": 7, "attributes": KEYS | {NAME: value}, "links": {NAME: [1]}},
            {"type": "sentence", "start": 0, "end": cut, "attributes": {"subjectivity": label, NAME: value}},
            {"type": "sense", "start": 0, "end": 7, "attributes": {"key": NAME, "lemma": NAME}},
        ]
        return [span | {"layer": name, "suggested_by": NAME} for span in spans]

    text, cut = f"{NAME} voiced anger.", NAME.rindex(" ")
    annotations = layer(f"{NAME} 1", NAME, "S") + layer(f"{NAME} 2", f"{NAME} 2", "O")
    known = {"metadata": KEYS, "subsets": [NAME], "sentences": [[0, cut], [cut + 1, len(text)]]}
    return {"name": NAME, "text": text, "annotations": annotations, **known}


def labelled(number):
    text = f"{NAME} {['voiced anger', 'met today'][number % 2]} {number}."
    label = {"type": "sentence", "start": 0, "end": len(text), "attributes": {"subjectivity": "SO"[number % 3 % 2]}}
    known = {"metadata": dict.fromkeys(KEYS, f"{NAME} {number % 2}"), "sentences": [[0, len(text)]]}
    return {"name": f"{NAME} {number}", "text": text, "annotations": [label], **known}


@pytest.fixture
def ids(request, monkeypatch, project, manager, colleague, load, command, jsonl, tmp_path):
    monkeypatch.setattr(test_access, "SECRET", NAME)
    load([record()], corpus=NAME)
    document, ids = request.getfixturevalue("world")
    command("import_corpus", f"lab/{NAME}", jsonl([record() | {"name": LONG}], name=f"{NAME}.jsonl"), "--no-analyse")
    load(map(labelled, range(30)), corpus=NAME)
    train = ("train", f"lab/{NAME}", "--task", "sentence", "--corpus", NAME, "--method", "paper")
    ids["models"] = [command(*train)["model"] for _ in range(2)][-1]
    command("learning_curve", f"lab/{NAME}", "--corpus", NAME)
    command("classify", f"lab/{NAME}", "--corpus", NAME)
    ids["predictions"] = Application.objects.latest("pk").layer_id
    member = Entry.objects.get(pk=ids["entries"])
    member.memberships.create(set=member.lexicon.sets.create(name="items"), origin=NAME)
    create_lexicon(project, name=f"{NAME} 2")
    rows = [
        ["key", "lemma", "label", "rater", "gloss"],
        *([f"{rater[0]}<evil>", NAME, "S", rater, NAME] for rater in KEYS),
    ]
    with (tmp_path / "senses.csv").open("w") as file:
        csv.writer(file).writerows(rows)
    command("import_sense_labels", "lab", file.name)
    for user in (manager, colleague):
        User.objects.filter(pk=user.pk).update(username=f"{NAME} {user}", is_superuser=user == manager)
    manager.refresh_from_db()
    ids |= work_of(manager, document) | {"uploads": upload_of(manager, project)}
    document.comments.update(text=LONG)
    project.guidelines.update(text=LONG.replace("(evil)", "(/)"))  # they are Markdown, and may have links
    project.jobs.update(error=LONG, message=NAME)
    project.description = LONG
    project.save()
    invite(project=project, author=manager, role="viewer", note=NAME)
    issue_token(manager, name=NAME)
    return ids | {"snapshots": command("snapshot", f"lab/{NAME}", f"{NAME} 2")["snapshot"]}


def faults_of(answer, kind, content):
    if answer.status_code >= 500:
        yield answer.status_code
    if disposition := answer.get("Content-Disposition", ""):
        (header := Message())["Content-Disposition"] = disposition
        if [name for name, _ in header.get_params(header="Content-Disposition")[1:]] != ["filename"]:
            yield disposition
    if kind in ("text/html", "image/svg+xml") and content.strip():
        tree = html.fromstring(content) if kind == "text/html" else etree.fromstring(content)
        yield from tree.xpath("//*[local-name()='evil' or @evil or @href='evil' or starts-with(@href, 'javascript')]")
        yield from re.findall(r"<evil|&amp;lt;evil", content.decode())  # not escaped, or twice
    elif kind == "text/csv":
        yield from (
            cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row if cell[:1] == "="
        )
    elif kind == "text/x-tex":
        yield from re.findall(r"<evil|\\evil|(?<!\\)\{evil|evil\^|(?<!\\)&lt", content.decode())
    elif b"evil" in content and kind != "application/json" and not disposition.startswith("attachment"):
        yield kind


@pytest.mark.long
@pytest.mark.starter
def test_names_stay_text_on_every_route(ids, manager, browse_as):
    client, seen, faults, shown = browse_as(manager), set(), {}, set()
    client.raise_request_exception = False
    queries = {
        "concordance": {"q": "evil"},
        "scheme/part": {"type": NAME},
        "model-comparison": {"first": f"{NAME}@2", "second": f"{NAME}@3"},
        "/comparison": {"other": f"{NAME} 2"},
        "runs/<int:pk>/uses": {"word": NAME},
        "breakdown/cases": {"show": "subjective", "group": f"{NAME} 1"},
        **{f"senses/{page}": {"word": NAME.lower(), "key": "i<evil>"} for page in ("word/", "panel", "said")},
    }
    waiting = [
        (path_of(route, ids), next((query for part, query in queries.items() if part in route), None))
        for route, methods in LEAST.items()
        if "get" in methods and not route.endswith("schema/")
    ]
    for address, query in waiting:  # it grows by one link for each kind of address
        answer = client.get(address, query)
        kind, content = answer.get("Content-Type", "").partition(";")[0], answer.getvalue()
        if found := list(faults_of(answer, kind, content)):
            faults[address] = found
        if answer.status_code == 200 and b"evil" in content:
            shown.add(kind)
        if kind == "text/html" and content.strip():
            for link in html.fromstring(content).xpath("//a/@href | //img/@src | //@hx-get"):
                parts = urlsplit(link := urljoin(address, link))
                if not parts.query or parts.netloc:
                    continue
                if (shape := (resolve(parts.path).route, *parse_qs(parts.query))) not in seen:
                    seen.add(shape)
                    waiting.append((link, None))
    assert faults == {}
    assert shown >= {"text/html", "text/csv", "text/x-tex", "image/svg+xml", "application/json"}
