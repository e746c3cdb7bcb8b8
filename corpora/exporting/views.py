"""The Export page. Its report takes as long as the export, so the page loads that afterwards."""

import shlex
from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import path, reverse

from corpora.exporting.export import Export, export_for
from corpora.exporting.formats import FORMATS, JSONL
from corpora.facets import facet_values
from corpora.forms import DocumentFilterForm
from corpora.models import Corpus, ProjectScheme
from subjsite.accounts.access import fetch
from subjsite.accounts.models import User
from subjsite.errors import Refusal
from subjsite.forms import options
from subjsite.pages import SignedIn, project_page

MAX_COUNTED_UNASKED = 2000  # documents


class ExportForm(DocumentFilterForm):
    format = forms.ChoiceField(required=False, choices=[(name, format.title) for name, format in FORMATS.items()])
    layer = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple, label="Layers")
    types = forms.MultipleChoiceField(
        required=False, widget=forms.CheckboxSelectMultiple, help_text="With none ticked, all that the format holds."
    )

    shown = ["format", "split", "subset", "status", "layer", "types"]

    def __init__(self, data: QueryDict, *, user: User, corpus: Corpus) -> None:
        super().__init__(data)
        self.user, self.corpus = user, corpus
        fields: dict[str, Any] = self.fields
        fields["layer"].choices = options(
            corpus.layers.visible_to(user).order_by("name").values_list("name", flat=True)
        )
        fields[
            "layer"
        ].help_text = "With none ticked, JSONL has them all, and the others have the reference annotations."
        fields["types"].choices = options(kind.name for kind in ProjectScheme.of(corpus.project_id).types)
        fields["subset"].widget = forms.Select(choices=options(facet_values([corpus]), "Any"))

    def clean_format(self) -> str:
        return self.cleaned_data["format"] or JSONL

    def carried(self) -> list[forms.BoundField]:
        """The filters that came from the list of documents."""
        return [field for field in self if field.name not in self.shown and field.data]

    def export(self) -> Export | None:
        try:
            return export_for(self.user, self.corpus, **self.cleaned_data) if self.is_valid() else None
        except Refusal as refusal:
            self.add_error(None, str(refusal))
            return None

    def download_address(self) -> str:
        query = {name: values for name in self.fields if name != "format" and any(values := self.data.getlist(name))}  # type: ignore[attr-defined]
        return reverse(f"export.{self.cleaned_data['format']}", args=[self.corpus.pk], query=query)


def _form(request: SignedIn, pk: int) -> ExportForm:
    corpus = fetch(request.user, Corpus.objects.select_related("project"), pk=pk)
    return ExportForm(request.GET, user=request.user, corpus=corpus)


def _in_pandas(export: Export) -> str:
    """Left to itself, pandas reads the words "None" and "NA" as missing, and the name "007" as a number."""
    if export.format.is_table:
        return f"pandas.read_csv({export.file_name!r}, dtype={{'document': str, 'text': str}}, keep_default_na=False)"
    return f"pandas.read_json({export.file_name!r}, lines=True, dtype=False)" if export.format is FORMATS[JSONL] else ""


def page(request: SignedIn, pk: int) -> HttpResponse:
    form, download = _form(request, pk), dict[str, Any]()
    if export := form.export():
        address = form.download_address()
        target = shlex.join(["-o", export.file_name, request.build_absolute_uri(address)])
        curl = f'curl -f -H "Authorization: Token $TOKEN" {target}'
        download = {"export": export, "address": address, "curl": curl, "pandas": _in_pandas(export)}
        download["large"] = export.selected[MAX_COUNTED_UNASKED:].exists()
    return project_page(request, "corpora/export.html", form.corpus.project, corpus=form.corpus, form=form, **download)


def report(request: SignedIn, pk: int) -> HttpResponse:
    try:
        outcome = export.rehearse() | {"report": export.report} if (export := _form(request, pk).export()) else {}
    except Refusal as refusal:
        outcome = {"refusal": refusal}
    return render(request, "corpora/_export_report.html", outcome)


urlpatterns = [
    path("corpora/<int:pk>/export/", page, name="export"),
    path("corpora/<int:pk>/export/report/", report, name="export-report"),
]
