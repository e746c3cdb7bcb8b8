"""The fixed cast: a project with one member of each role, a colleague who also annotates, and an outsider."""

import gc
import io
import json
import os
from pathlib import Path

import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.test import Client
from hypothesis import HealthCheck, settings
from rest_framework.test import APIClient

from corpora.importing import import_order
from subjsite.accounts.members import add_member
from subjsite.accounts.projects import create_project
from subjsite.accounts.tokens import issue_token
from subjsite.jobs.foreground import run_now
from subjsite.jobs.models import Job
from subjsite.jobs.running import execute
from tests.site import running_site

settings.register_profile(
    "quick", max_examples=50, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")
gc.set_threshold(50_000)  # as in the server; with every library loaded, each search for cycles is slow

TEXT = "Critics denounced the plan. It passed on Monday."


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db", "site"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    cache.clear()


@pytest.fixture(autouse=True)
def starter_where_needed(request, monkeypatch):
    """Copying the starter lexicon into each test's project would take a fifth of the suite's time."""
    if not request.node.get_closest_marker("starter"):
        monkeypatch.setattr("lexicon.starter.starter_entries", dict)


@pytest.fixture
def project(db):
    return create_project(name="lab")


def _member(name, role):
    @pytest.fixture(name=name)
    def member(project):
        return add_member(project=project, username=name, role=role).user

    return member


manager = _member("manager", "manager")
curator = _member("curator", "curator")
annotator = _member("annotator", "annotator")
colleague = _member("colleague", "annotator")
viewer = _member("viewer", "viewer")


@pytest.fixture
def outsider(db):
    """A manager, but of another project."""
    return add_member(project=create_project(name="elsewhere"), username="outsider", role="manager").user


@pytest.fixture
def api_as(db):
    def client(user):
        api = APIClient()
        api.default_format = "json"
        if user:
            api.credentials(HTTP_AUTHORIZATION=f"Token {issue_token(user)}")
        return api

    return client


@pytest.fixture
def browse_as(db):
    def client(user):
        pages = Client()
        if user:
            pages.force_login(user)
        return pages

    return client


@pytest.fixture
def jsonl(tmp_path):
    """Write records to a file."""

    def write(records, name="records.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return write


@pytest.fixture
def load(project, jsonl):
    """Import records, unanalysed, and return the corpus."""

    def imported(records, corpus="news"):
        run_now(import_order(corpus=corpus, file_name="records.jsonl", path=jsonl(records)), project=project)
        return project.corpora.get(name=corpus)

    return imported


@pytest.fixture
def document(load):
    return load([{"name": "wire-17", "text": TEXT, "sentences": [[0, 27], [28, 48]]}]).documents.get()


@pytest.fixture
def command(db):
    """Run a command in this process, and return what it prints with --json."""

    def run(*arguments):
        printed = io.StringIO()
        call_command(*map(str, arguments), "--json", stdout=printed)
        return json.loads(printed.getvalue())

    return run


@pytest.fixture
def work(db):
    """Run the queued jobs here, as a worker would. A test's transaction never commits, so none reaches the broker."""

    def drain():
        while job := Job.objects.claimable().order_by("pk").first():
            execute(job.pk)

    return drain


@pytest.fixture(scope="session")
def real_data():
    if not (folder := os.environ.get("SUBJSITE_TEST_DATA")):
        pytest.skip("SUBJSITE_TEST_DATA does not name a folder with the research data, which cannot be shipped.")
    return Path(folder)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """`manage.py start`, with its own database and real workers. Each test makes a project of its own in it."""
    with running_site(tmp_path_factory.mktemp("site")) as running:
        yield running
