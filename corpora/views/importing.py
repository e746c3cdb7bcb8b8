"""Uploading files, and choosing the columns of a table."""

import shutil
from contextlib import suppress
from pathlib import PurePath
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZipFile

from django import forms
from django.contrib import messages
from django.core.files import File
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from corpora.formats import FORMATS
from corpora.formats.columns import Columns, choose
from corpora.formats.preview import Preview
from corpora.waiting_uploads import discard_upload, import_upload, keep_upload, preview_of, waiting_uploads
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.errors import Refusal
from subjsite.forms import SeveralFiles, options
from subjsite.jobs.models import Job
from subjsite.pages import SignedIn, bound, project_page, submit


class ImportForm(forms.Form):
    uploads = SeveralFiles(
        label="Files",
        help_text="Plain text, JSON lines, a table (CSV, TSV or XLSX), or a zip of these or of an MPQA database.",
    )
    corpus = forms.CharField(
        required=False,
        max_length=100,
        help_text="A new name, or a corpus to add to. Left empty, it is the file's name.",
        widget=forms.TextInput({"list": "corpus-names"}),
    )
    format = forms.ChoiceField(required=False, choices=options(FORMATS, "Recognise it"))
    analyse = forms.BooleanField(required=False, initial=True, label="Analyse the text right after the import")

    folded = ["format", "analyse"]


class ColumnsForm(forms.Form):
    def __init__(self, *args: Any, table: Preview) -> None:
        super().__init__(*args)
        hints = {
            "text": "Each row becomes a document.",
            "label": "Subjective and objective become sentence subjectivity. Other labels become an attribute.",
            "annotator": "Rows with the same text are then one item. Without it, the labels are gold.",
        }
        for role, hint in hints.items():
            self.fields[f"{role}_column"] = forms.ChoiceField(
                required=role == "text",
                choices=options(table.header, None if role == "text" else "None"),
                initial=getattr(table.guess, role),
                help_text=hint,
            )


def upload(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.CURATOR)

    def start(uploads: list[File], corpus: str, **choices: Any) -> Job | str:
        if len(uploads) > 1 and not corpus:
            raise Refusal("Name the corpus that these files go into.", field="corpus")
        with uploads[0] if len(uploads) == 1 else _bundled(uploads) as file:
            corpus = corpus or PurePath(str(file.name)).stem[:100]
            waiting = keep_upload(file, project=project, user=request.user, corpus=corpus, **choices)
        with suppress(Refusal):  # the import meets the same fault, and reports it as it does any other
            if preview_of(waiting):
                return reverse("import-columns", args=[waiting.pk])
        return import_upload(waiting)

    form = bound(ImportForm, request, initial={"corpus": request.GET.get("corpus")})
    waiting = waiting_uploads(request.user).filter(project=project).order_by("pk")
    return submit(form, start) or project_page(request, "corpora/import.html", project, form=form, waiting=waiting)


def _bundled(files: list[File]) -> File:
    bundle = TemporaryFile()  # noqa: SIM115  (the caller closes it)
    with ZipFile(bundle, "w") as archive:
        for file in files:
            with archive.open(str(file.name), "w", force_zip64=True) as member:
                shutil.copyfileobj(file, member)
    return File(bundle, name=f"{len(files)} files")


def columns(request: SignedIn, pk: int) -> HttpResponse:
    waiting = fetch(request.user, waiting_uploads(request.user), Role.CURATOR, pk=pk)
    if "discard" in request.POST or not (table := preview_of(waiting)):
        discard_upload(waiting)
        messages.info(request, f"{waiting.params['file_name']} was discarded.")
        return redirect("import", waiting.project.slug)

    def start(**chosen: str) -> Job:
        choose(table.header, Columns(*chosen.values()))  # refused here, the file need not be uploaded again
        return import_upload(waiting, **chosen)

    form = bound(ColumnsForm, request, table=table)
    return submit(form, start) or project_page(
        request, "corpora/import_columns.html", waiting.project, form=form, table=table, choices=waiting.params
    )
