"""Uploading files, and the preview that comes before their import."""

import shutil
from functools import partial
from pathlib import Path, PurePath
from tempfile import TemporaryFile
from zipfile import ZipFile

from django import forms
from django.contrib import messages
from django.core.files import File
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from corpora.formats import FORMATS, TABLE
from corpora.formats.columns import Columns
from corpora.formats.preview import FirstRows, preview
from corpora.formats.single_source import check_layer
from corpora.models import ProjectScheme
from corpora.records import MAX_LABEL
from corpora.waiting_uploads import discard_upload, import_upload, keep_upload, waiting_uploads
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.errors import Refusal
from subjsite.forms import SeveralFiles, options
from subjsite.pages import SignedIn, bound, project_page, submit

COLUMN_HINTS = {
    "text": "Each row becomes a document.",
    "label": "Subjective and objective become sentence subjectivity. Other labels become an attribute.",
    "annotator": "Rows with the same text are then one item. Without it, the labels are gold.",
}


class ImportForm(forms.Form):
    uploads = SeveralFiles(
        label="Files",
        help_text=f"Files or a zip, in one of these formats: {', '.join(FORMATS)}. A table is CSV, TSV or XLSX.",
    )
    corpus = forms.CharField(
        required=False,
        max_length=100,
        help_text="A new name, or a corpus to add to. Left empty, it is the file's name.",
        widget=forms.TextInput({"list": "corpus-names"}),
    )
    analyse = forms.BooleanField(required=False, initial=True, label="Analyse the text right after the import")

    folded = ["analyse"]


class ReadingForm(forms.Form):
    """How to read the file."""

    format = forms.ChoiceField(required=False, choices=options(FORMATS, "Recognise it"))
    layer = forms.CharField(
        required=False,
        max_length=MAX_LABEL,
        label="Annotator",
        help_text="If the file is one person's work, name them, and it gets a layer of its own and not gold.",
    )

    def clean_layer(self) -> str:
        try:
            return check_layer(self.cleaned_data["layer"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def offer_columns(self, table: FirstRows) -> None:
        for role, hint in COLUMN_HINTS.items():
            self.fields[f"{role}_column"] = forms.ChoiceField(
                required=role == "text",
                choices=options(table.header, None if role == "text" else "None"),
                initial=getattr(table.guess, role),
                help_text=hint,
            )
        self.order_fields([name for name in self.fields if name != "layer"])


def upload(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.CURATOR)

    def keep(uploads: list[File], corpus: str, analyse: bool) -> str:
        if len(uploads) > 1 and not corpus:
            raise Refusal("Name the corpus that these files go into.", field="corpus")
        with uploads[0] if len(uploads) == 1 else _bundled(uploads) as file:
            corpus = corpus or PurePath(str(file.name)).stem[:100]
            waiting = keep_upload(file, project=project, user=request.user, corpus=corpus, analyse=analyse)
        return reverse("import-preview", args=[waiting.pk])

    form = bound(ImportForm, request, initial={"corpus": request.GET.get("corpus")})
    waiting = waiting_uploads(request.user).filter(project=project).order_by("pk")
    return submit(form, keep) or project_page(request, "corpora/import.html", project, form=form, waiting=waiting)


def _bundled(files: list[File]) -> File:
    bundle = TemporaryFile()  # noqa: SIM115  (the caller closes it)
    with ZipFile(bundle, "w") as archive:
        for file in files:
            with archive.open(str(file.name), "w", force_zip64=True) as member:
                shutil.copyfileobj(file, member)
    return File(bundle, name=f"{len(files)} files")


def show_preview(request: SignedIn, pk: int) -> HttpResponse:
    waiting = fetch(request.user, waiting_uploads(request.user), Role.CURATOR, pk=pk)
    name = waiting.params["file_name"]
    if "discard" in request.POST:
        discard_upload(waiting)
        messages.info(request, f"{name} was discarded.")
        return redirect("import", waiting.project.slug)

    first = ReadingForm(request.POST)
    reading = first.cleaned_data if first.is_valid() else {}
    chosen = Columns(*(request.POST.get(f"{role}_column", "") for role in COLUMN_HINTS))
    columns = chosen if chosen.text and reading.get("format") in ("", TABLE) else None
    found = preview(Path(waiting.upload.path), name, columns=columns, **reading)
    # A file that only now turns out to be a table is shown with its columns before it is imported.
    posted = request.method == "POST" and (columns or not found.table)
    form = ReadingForm(request.POST if posted else None, initial=reading | {"format": found.format})
    if found.table:
        form.offer_columns(found.table)

    if not ("update" in request.POST or found.error) and (started := submit(form, partial(import_upload, waiting))):
        return started
    scheme = ProjectScheme.of(waiting.project_id)
    for new in [kind for kind in found.types if not scheme.type(kind)]:
        scheme.add_type(new)  # for its colour
    return project_page(
        request,
        "corpora/import_preview.html",
        waiting.project,
        form=form,
        preview=found,
        counts={"Layers": found.layers.most_common(), "Types": found.types.most_common()}.items(),
        choices=waiting.params,
        data={"excerpts": found.excerpts, "scheme": scheme.to_data()},
    )
