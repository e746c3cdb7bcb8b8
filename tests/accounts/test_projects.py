from pathlib import Path

import pytest
from django.apps import apps
from django.contrib import admin
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.urls import reverse

from corpora.models import Document
from subjsite.accounts.models import Project
from subjsite.accounts.signin import site_owner
from subjsite.jobs.models import Job


@pytest.mark.starter
def test_a_new_project_has_its_creator_as_manager_and_its_own_starter_lexicon(browse_as, viewer):
    browse_as(viewer).post("/", {"name": "Größe & Co"})
    project = Project.objects.get(slug="größe-co")
    assert project.memberships.get().role == "manager"
    assert project.lexicons.get(is_default=True).entries.exists()


def test_deleting_a_project_needs_its_name_typed(browse_as, manager, document):
    pages = browse_as(manager)
    pages.post("/projects/lab/delete/", {"name": "Lab?"})
    assert Document.objects.exists()
    pages.post("/projects/lab/delete/", {"name": "lab"})
    assert not Project.objects.exists()
    assert not Document.objects.exists()


def test_a_superuser_can_browse_every_table_in_the_admin(browse_as, document):
    pages = browse_as(site_owner())
    for table in filter(admin.site.is_registered, apps.get_models()):
        name = f"admin:{table._meta.app_label}_{table._meta.model_name}"
        assert pages.get(reverse(f"{name}_changelist")).status_code == 200
        if row := table.objects.first():
            assert pages.get(reverse(f"{name}_change", args=[row.pk])).status_code == 200


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_the_openapi_schema_is_valid_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/corpora/{id}/export.jsonl" in (tmp_path / "schema.yml").read_text()


def test_a_deleted_project_leaves_no_upload_on_disk(api_as, manager, document, django_capture_on_commit_callbacks):
    api = api_as(manager)
    api.post(f"/api/v1/corpora/{document.corpus_id}/imports/", {"file": ContentFile(b"a", "a.txt")}, format="multipart")
    path = Path(Job.objects.latest("pk").upload.path)
    assert path.exists()
    with django_capture_on_commit_callbacks(execute=True):
        api.delete("/api/v1/projects/lab/")
    assert not path.exists()
