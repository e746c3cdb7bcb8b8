"""The page on which a curator edits a document's metadata and corrects its sentence boundaries."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from corpora.curation.boundaries import Correction, boundaries_of, correct_sentences
from corpora.curation.curating import edit_document
from corpora.curation.forms import BoundariesForm, DocumentForm
from corpora.models import Document, Layer
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.errors import Conflict, Refusal
from subjsite.pages import SignedIn, bound, project_page, submit
from subjsite.wording import counted


def edit(request: SignedIn, pk: int) -> HttpResponse:
    document = fetch(request.user, Document.objects.select_related("corpus__project"), Role.CURATOR, pk=pk)
    if "revision" in request.POST:
        return _correct(request, document)

    def save(**changes: Any) -> str:
        edit_document(document=document, **changes)
        messages.success(request, "Saved the metadata.")
        return request.path

    form = bound(DocumentForm, request, document=document)
    return submit(form, save) or _page(request, document, form)


def _correct(request: SignedIn, document: Document) -> HttpResponse:
    form, draft, status = BoundariesForm(request.POST), None, 400
    try:
        if not form.is_valid():
            raise Refusal("The boundaries could not be read. Make your correction again.")
        draft = form.cleaned_data["sentences"]
        messages.success(
            request, _summary(correct_sentences(author=request.user, document=document, **form.cleaned_data))
        )
        return redirect(request.path)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        if isinstance(refusal, Conflict):
            draft, status = None, 409
            document.refresh_from_db(fields=["sentences"])
    response = _page(request, document, DocumentForm(document=document), draft)
    response.status_code = status
    return response


def _summary(done: Correction) -> str:
    if not done.changed:
        return "The boundaries are as they were."
    summary = "Saved the boundaries. " + ("A job is redoing the analysis." if done.job else "The analysis was redone.")
    if done.predictions_removed:
        summary += f" Removed {counted(done.predictions_removed, 'stale prediction')}: classify again for new ones."
    return summary


def _page(request: SignedIn, document: Document, form: DocumentForm, draft: Any = None) -> HttpResponse:
    return project_page(
        request,
        "corpora/edit_document.html",
        document.corpus.project,
        document=document,
        form=form,
        predictions=document.annotations.filter(layer__kind=Layer.Kind.MODEL).count(),
        data={"text": document.text, "draft": draft, **boundaries_of(document, request.user)},
    )
