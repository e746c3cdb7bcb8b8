"""A corpus's duplicates, splits and bin."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.db.models.functions import Substr
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from corpora.curation import curating
from corpora.curation.duplicates import find_duplicates
from corpora.curation.forms import SplitsForm, whole_number
from corpora.curation.splits import assign_splits, split_sizes
from corpora.forms import DocumentFilterForm
from corpora.models import Corpus, Document
from corpora.selection import filtered
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.errors import Refusal
from subjsite.pages import SignedIn, bound, page_of, project_page, refusals_shown, role_to_post, submit
from subjsite.wording import counted

OPENING = Substr("text", 1, 200)


def _corpus(request: SignedIn, pk: int, role: Role) -> Corpus:
    return fetch(request.user, Corpus.objects.select_related("project"), role, pk=pk)


def _chosen(request: SignedIn) -> list[int]:
    if not (ids := request.POST.getlist("document")):
        raise Refusal("Tick the documents first.")
    return [whole_number(pk) for pk in ids]


def _delete(request: SignedIn, corpus: Corpus, ids: Iterable[int]) -> None:
    count = counted(curating.delete_documents(corpus=corpus, documents=ids), "document")
    notice = format_html('Moved {} to <a href="{}">the bin</a>.', count, reverse("bin", args=[corpus.pk]))
    messages.success(request, notice)


@require_POST
def delete(request: SignedIn, pk: int) -> HttpResponse:
    """The ticked documents, or with `all` every one that matches the filters in the address."""
    corpus = _corpus(request, pk, Role.CURATOR)
    with refusals_shown(request):
        if "all" not in request.POST:
            _delete(request, corpus, _chosen(request))
        elif (form := DocumentFilterForm(request.GET)).is_valid():
            matches = list(filtered(corpus, user=request.user, **form.cleaned_data).values_list("pk", flat=True))
            if request.POST["all"] != str(len(matches)):
                raise Refusal("The list changed after you opened it, so nothing was deleted. Check it again.")
            _delete(request, corpus, matches)
    return redirect(corpus.get_absolute_url() + (f"?{request.GET.urlencode()}" if request.GET else ""))


def duplicates(request: SignedIn, pk: int) -> HttpResponse:
    corpus = _corpus(request, pk, role_to_post(request, Role.CURATOR))
    groups = find_duplicates(corpus, request.user)
    spare = [copy.id for group in groups for copy in group.documents if copy.spare]
    if request.method == "POST":
        with refusals_shown(request):
            _delete(request, corpus, spare if "all" in request.POST else _chosen(request))
        return redirect(request.get_full_path())
    page = page_of(request, groups)
    firsts = Document.objects.filter(pk__in=[group.documents[0].id for group in page])
    openings = dict(firsts.values_list("pk", OPENING))
    return project_page(
        request,
        "corpora/duplicates.html",
        corpus.project,
        corpus=corpus,
        page=page,
        groups=[(group, openings.get(group.documents[0].id)) for group in page],
        copies=sum(len(group.documents) for group in groups),
        across_splits=sum(group.across_splits for group in groups),
        spare=len(spare),
    )


def splits(request: SignedIn, pk: int) -> HttpResponse:
    corpus = _corpus(request, pk, role_to_post(request, Role.CURATOR))

    def draw(**choices: Any) -> str:
        outcome = assign_splits(corpus=corpus, **choices)
        messages.success(
            request, f"{counted(outcome.changed, 'document')} got a new split, with seed {choices['seed']}."
        )
        if outcome.across_splits:
            texts = counted(outcome.across_splits, "text")
            messages.warning(request, f"Copies of {texts} were left in different splits. Overwriting joins them.")
        return request.path

    form = bound(SplitsForm, request)
    if done := submit(form, draw):
        return done
    sizes = split_sizes(corpus)
    rows = [(split, size, size / (sum(sizes.values()) or 1)) for split, size in sizes.items()]
    return project_page(request, "corpora/splits.html", corpus.project, corpus=corpus, form=form, rows=rows)


def binned(request: SignedIn, pk: int) -> HttpResponse:
    """Lists the bin, and restores from it."""
    corpus = _corpus(request, pk, Role.CURATOR)
    documents = corpus.documents.binned()
    if request.method == "POST":
        with refusals_shown(request):
            ids = documents.values_list("pk", flat=True) if "all" in request.POST else _chosen(request)
            restored = curating.restore_documents(corpus=corpus, documents=ids)
            messages.success(request, f"Restored {counted(restored, 'document')}.")
        return redirect(request.get_full_path())
    page = page_of(request, documents.values("pk", "name", "deleted_at", opening=OPENING))
    return project_page(request, "corpora/bin.html", corpus.project, corpus=corpus, page=page)


@require_POST
def empty_bin(request: SignedIn, pk: int) -> HttpResponse:
    corpus = _corpus(request, pk, Role.MANAGER)
    with refusals_shown(request):
        messages.success(request, f"Deleted {counted(curating.empty_bin(corpus=corpus), 'document')} for good.")
    return redirect("bin", pk)
