"""An entry's page, and the history of a lexicon."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.db.models import F, Q, Window
from django.db.models.functions import RowNumber
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from corpora.agreement.measuring import require_sighted
from corpora.curation.forms import whole_number
from lexicon.blinding import fetch_entry, seen
from lexicon.clues import ANY_POS
from lexicon.editing import add_entry, change_entry, delete_entry
from lexicon.entries.forms import EntryForm, entered
from lexicon.entries.history import differences, edits_of, revert, step_of
from lexicon.models import Entry, EntryChange, Lexicon, LexiconEdit
from lexicon.storing import listings_of
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.pages import SignedIn, bound, page_of, project_page, refusals_shown, role_to_post, submit

SHOWN_CHANGES = 5  # of each edit


def new_entry(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon.objects.select_related("project"), Role.CURATOR, pk=pk)

    def add(revision: int | None, **values: str) -> Entry:
        clue, sets = entered(**values)
        return add_entry(lexicon, clue, author=request.user, sets=sets)

    form = bound(EntryForm, request, initial={"text": request.GET.get("q", "")})
    return submit(form, add) or project_page(
        request, "lexicon/new_entry.html", lexicon.project, lexicon=lexicon, form=form
    )


def entry(request: SignedIn, pk: int) -> HttpResponse:
    entry = fetch_entry(request.user, pk, role_to_post(request, Role.CURATOR))
    lexicon, blind = entry.lexicon, request.user.blind_in(entry.lexicon.project)
    listing = listings_of(Entry.objects.filter(pk=pk), blind=blind).get(pk)

    def change(revision: int | None, **values: str) -> Entry:
        (clue, sets), entry.revision = entered(**values), revision or 0
        change_entry(entry, clue, author=request.user, sets=sets)
        messages.success(request, "Saved.")
        return entry

    form = bound(EntryForm, request, listing=listing, initial={"revision": entry.revision})
    if done := submit(form, change):
        return done
    related = seen(Entry.objects.filter(lexicon__project=lexicon.project, text=entry.text), blind).exclude(pk=pk)
    context = {
        "history": [] if blind else _with_changes(edits_of(lexicon, pk)[:50], Q(entry_id=pk)),
        "related": related.select_related("lexicon").order_by("lexicon__name", "pk")[:50],
        "pos": "" if len(entry.words) > 1 or entry.pos == ANY_POS else entry.pos,
    }
    return project_page(
        request,
        "lexicon/entry.html",
        lexicon.project,
        lexicon=lexicon,
        entry=entry,
        listing=listing,
        form=form,
        **context,
    )


@require_POST
def delete(request: SignedIn, pk: int) -> HttpResponse:
    entry = fetch(request.user, Entry.objects.select_related("lexicon"), Role.CURATOR, pk=pk)
    with refusals_shown(request):
        entry.revision = whole_number(request.POST.get("revision", "0"))
        delete_entry(entry, author=request.user)
        messages.success(request, f"Deleted “{entry}”. History can bring it back.")
        return redirect(entry.lexicon)
    return redirect(entry)


def history(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon.objects.select_related("project"), pk=pk)
    require_sighted(request.user, lexicon.project, "the history")
    page = page_of(request, edits_of(lexicon))
    context = {"lexicon": lexicon, "page": page, "history": _with_changes(page, Q())}
    return project_page(request, "lexicon/history.html", lexicon.project, **context)


@require_POST
def revert_edit(request: SignedIn, pk: int) -> HttpResponse:
    edit = fetch(request.user, LexiconEdit.objects.select_related("lexicon"), Role.CURATOR, pk=pk)
    with refusals_shown(request):
        messages.success(request, f"{revert(edit, author=request.user)}.")
    return redirect("lexicon-history", edit.lexicon_id)


def _with_changes(edits: Iterable[LexiconEdit], wanted: Q) -> list[tuple[LexiconEdit, list[dict[str, Any]]]]:
    """Each edit with the first of its wanted changes."""
    edits = list(edits)
    changes = EntryChange.objects.filter(wanted, edit__in=[edit.pk for edit in edits])
    first = list(
        changes.annotate(place=Window(RowNumber(), partition_by=F("edit"), order_by="pk")).filter(
            place__lte=SHOWN_CHANGES
        )
    )
    present = set(Entry.objects.filter(pk__in=[change.entry_id for change in first]).values_list("pk", flat=True))
    shown = defaultdict(list)
    for change in first:
        step = step_of(change)
        shown[change.edit_id].append(
            {"step": step, "present": step.entry in present, "fields": list(differences(step))}
        )
    return [(edit, shown[edit.pk]) for edit in edits]
