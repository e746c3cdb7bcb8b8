"""The concordance page."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode

from corpora.editing.bulk_labelling import label_spans
from corpora.facets import facet_values
from corpora.models import Annotation, Document, Layer, ProjectScheme
from corpora.records import SENTENCE
from lexicon.blinding import sets_of
from lexicon.concordance.forms import BulkLabelForm, ConcordanceForm
from lexicon.concordance.searching import INFORMATIVE, KINDS, MAX_DOWNLOAD, Concordance, Hit, Query, search
from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Project, Role, User
from subjsite.pages import SignedIn, bound, page_of, project_page, refusals_shown, role_to_post
from subjsite.wording import counted

PAGE_SIZE = 100


def concordance(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, role_to_post(request, Role.ANNOTATOR))
    scheme, remembered = ProjectScheme.of(project.pk), f"bulk-label-{project.pk}"
    labelling = bound(BulkLabelForm, request, scheme=scheme, initial=request.session.get(remembered))
    if request.method == "POST":
        with refusals_shown(request):
            _label(request, project, labelling.choices())
            request.session[remembered] = {name: labelling[name].data for name in labelling.fields}
        return redirect(request.get_full_path())
    form, found = ConcordanceForm(request.GET), None
    if form.is_valid() and _asks_something(query := Query(**form.cleaned_data)):
        with refusals_shown(request):
            found = search(project, request.user, query)
    page = page_of(request, found.hits if found else [], PAGE_SIZE)
    return project_page(
        request,
        "lexicon/concordance.html",
        project,
        form=form,
        filters=form.cleaned_data,
        find=form.cleaned_data.get("find") or "words",
        kinds=KINDS.items(),
        found=found,
        documents=len({hit.document for hit in found.hits}) if found else 0,
        max_download=MAX_DOWNLOAD,
        page=page,
        rows=_with_labels(list(page), request.user),
        tagging=_tagging(project, found, form.cleaned_data) if found and query.sort == INFORMATIVE else None,
        labelling=labelling,
        unanalysed=project.corpora.filter(pk__in=Document.objects.shown().filter(analysis=None).values("corpus")),
        **_choices(project, request.user, form.cleaned_data),
        **form.label_choices(scheme),
    )


def _asks_something(query: Query) -> bool:
    return bool({"clues": query.lexicon, "annotations": query.type or query.by}.get(query.find, query.q or query.pos))


def _tagging(project: Project, found: Concordance, filters: dict[str, Any]) -> dict[str, Any]:
    """What tagging.js starts from."""
    return {
        "search": f"projects/{project.slug}/concordance/?{urlencode(filters)}",
        "uses": [hit._asdict() for hit in found.hits[:PAGE_SIZE]],
        "tagged": found.tagged,
        "total": found.tagged + len(found.hits),
    }


def _label(request: SignedIn, project: Project, choices: dict[str, Any]) -> None:
    done = label_spans(author=request.user, project=project, **choices)
    summary = (
        f"Added {counted(done.added, choices['type'] + ' label')} to {'gold' if choices['gold'] else 'your layer'}."
    )
    if done.already_there:
        summary += f" {done.already_there:,} had it already."
    if done.differing:
        summary += f" Left {done.differing:,} that had this type with other values: change those in the editor."
    messages.success(request, summary)


def _choices(project: Project, user: User, filters: dict[str, Any]) -> dict[str, Any]:
    corpora = list(project.corpora.all())
    chosen = [corpus for corpus in corpora if filters.get("corpus") in (corpus.name, "")]
    lexicons = {lexicon.name: lexicon for lexicon in project.lexicons.order_by("-is_default", "name")}
    lexicon = lexicons.get(filters.get("lexicon") or next(iter(lexicons), ""))
    layers = Layer.objects.visible_to(user).filter(corpus__in=chosen)
    return {
        "corpora": [corpus.name for corpus in corpora],
        "subsets": facet_values(chosen),
        "lexicons": list(lexicons),
        "sets": sets_of(lexicon, user.blind_in(project)).values_list("name", flat=True) if lexicon else [],
        "layers": layers.order_by("name").values_list("name", flat=True).distinct(),
    }


def _with_labels(hits: list[Hit], user: User) -> list[tuple[Hit, list[Annotation]]]:
    """Each hit with what the user's own layer and gold have on it, or on its sentence."""
    rows = Annotation.objects.visible_to(user).filter(
        Q(layer__user=user) | Q(layer__kind=Layer.Kind.GOLD),
        Q(start__in={hit.start for hit in hits}) | Q(type=SENTENCE),
        document__in={hit.document for hit in hits},
    )
    nearby = defaultdict(list)
    for annotation in rows.select_related("layer").order_by("pk"):
        nearby[annotation.document_id].append(annotation)

    def is_on(hit: Hit, annotation: Annotation) -> bool:
        if (annotation.start, annotation.end) == (hit.start, hit.end):
            return (annotation.layer.name, annotation.type) != (hit.layer, hit.type)
        return annotation.type == SENTENCE and annotation.start <= hit.start < annotation.end

    return [(hit, [annotation for annotation in nearby[hit.document] if is_on(hit, annotation)]) for hit in hits]
