"""The editor's page, and the panels that it loads. It saves through the REST API."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from corpora.analysis import parses_of
from corpora.editing.annotating import may_write
from corpora.editing.history import differences, history_of
from corpora.exporting import records_of
from corpora.models import Completion, Document, ProjectScheme
from corpora.records import GOLD, LABEL_TYPES, SENTENCE
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.pages import SignedIn, page_of, project_page, refusals_shown

SPANS, SENTENCES = "spans", "sentences"
QUOTED = 80


def annotate(request: SignedIn, pk: int) -> HttpResponse:
    gold = request.GET.get("layer") == GOLD
    rows = Document.objects.select_related("corpus__project")
    document = fetch(request.user, rows, Role.CURATOR if gold else Role.ANNOTATOR, pk=pk)
    scheme = ProjectScheme.of(document.project_id)
    marks_expressions = any(kind.name not in LABEL_TYPES for kind in scheme.types)
    mode = request.GET.get("mode") or (SPANS if marks_expressions else SENTENCES)
    mode = SENTENCES if mode == SENTENCES and scheme.type(SENTENCE) else SPANS
    if mode == SENTENCES and document.sentences is None:
        with refusals_shown(request):
            document.sentences = parses_of([pk])[0][1].sentences
    layers = list(document.corpus.layers.shown().filter(**({"name": GOLD} if gold else {"user": request.user})))
    [record] = records_of([document], layers)
    expressions = mode == SPANS and marks_expressions
    completions = Completion.objects if expressions else Completion.any_work
    data = {
        "id": pk,
        "record": record,
        "scheme": scheme.to_data(),
        "mode": mode,
        "gold": gold,
        "expressions": expressions,
        "finished": completions.filter(document=document, layer__in=layers).exists(),
    }
    return project_page(request, "corpora/editor.html", document.corpus.project, document=document, data=data)


def history(request: SignedIn, pk: int) -> HttpResponse:
    document = fetch(request.user, Document.objects.select_related("corpus"), pk=pk)
    page = page_of(request, history_of(document, request.user), size=30)
    rows = []
    for change in page:
        state = change.after or change.before
        rows.append(
            {
                "change": change,
                "type": state["type"],
                "quote": document.text[state["start"] : state["end"]][:QUOTED],
                "suggested_by": state.get("suggested_by"),
                "differences": differences(change),
                "revertible": "editing" in request.GET and may_write(request.user, change.layer, document.project_id),
            }
        )
    return render(request, "corpora/_history.html", {"rows": rows, "page": page})


urlpatterns = [
    path("documents/<int:pk>/annotate/", annotate, name="annotate"),
    path("documents/<int:pk>/history/", history, name="history"),
]
