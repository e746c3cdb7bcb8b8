"""The pages for labelling senses."""

from urllib.parse import urlencode

from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from corpora.agreement.measuring import fetch_measurable, require_sighted
from corpora.agreement.tables import agreement_tables
from corpora.models import Annotation, Corpus, Layer
from corpora.records import SENSE
from lexicon.judgements import agreement_of, outcomes
from lexicon.senses.census import add_tagged_senses, collapsed_counts
from lexicon.senses.exchange import sense_import_order
from lexicon.senses.forms import ImportForm
from lexicon.senses.labelling import on_senses
from lexicon.senses.names import LABELS, Name, as_lemma
from lexicon.senses.resources import SEMCOR, resource_order, wordnet
from lexicon.senses.showing import STATUSES, sense_named, senses_of, word_rows
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Project, Role
from subjsite.errors import Refusal
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, page_of, project_page, refusals_shown, role_to_post, submit


def words(request: SignedIn, slug: str) -> HttpResponse:
    project, form = fetch_project(request.user, slug, role_to_post(request, Role.CURATOR)), bound(ImportForm, request)
    if started := submit(
        form,
        lambda file, rater: enqueue(
            sense_import_order(file_name=file.name, rater=rater), project=project, user=request.user, upload=file
        ),
    ):
        return started
    q, status = as_lemma(request.GET.get("q", "")), request.GET.get("status", "")
    rows = word_rows(project, request.user, q, status)
    return project_page(
        request,
        "senses/words.html",
        project,
        form=form,
        page=page_of(request, rows),
        totals={name: sum(row[name] for row in rows) for name in ("senses", "mine", "settled", "disputed")},
        unlisted=q if all(row["word"] != q for row in rows) else "",
        statuses=STATUSES,
        has_wordnet=bool(wordnet()),
        has_semcor=project.corpora.filter(name=SEMCOR).exists(),
        corpora=[] if request.user.blind_in(project) else _tagged_corpora(project),
    )


def _tagged_corpora(project: Project) -> list[Corpus]:
    layers = Layer.objects.shown().filter(corpus__project=project).exclude(kind=Layer.Kind.MODEL)
    tagged = layers.filter(Exists(Annotation.objects.filter(layer=OuterRef("pk"), type=SENSE)))
    return list(project.corpora.filter(pk__in=tagged.values("corpus")))


@require_POST
def add_resource(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.MANAGER)
    with refusals_shown(request):
        return redirect(enqueue(resource_order(request.POST.get("resource", "")), project=project, user=request.user))
    return redirect("senses", slug)


def word(request: SignedIn, slug: str) -> HttpResponse:
    project, lemma = fetch_project(request.user, slug), as_lemma(request.GET.get("word", ""))
    if not lemma:
        return redirect("senses", slug)
    gold = "gold" in request.GET and request.user.has_role(project.pk, Role.CURATOR)
    others = [row["word"] for row in word_rows(project, request.user, status="unfinished") if row["word"] != lemma]
    following = min(others, key=lambda other: (other < lemma, other), default="")
    senses = senses_of(project, request.user, lemma, request.GET.get("pos", ""))
    context = {"word": lemma, "senses": senses, "labels": LABELS, "gold": gold, "following": following}
    return project_page(request, "senses/word.html", project, **context, has_wordnet=bool(wordnet()))


def panel(request: SignedIn, slug: str) -> HttpResponse:
    """A word's senses, for another page to load."""
    project, lemma = fetch_project(request.user, slug), as_lemma(request.GET.get("word", ""))
    senses = senses_of(project, request.user, lemma, request.GET.get("pos", ""))
    return project_page(request, "senses/_panel.html", project, word=lemma, senses=senses, has_wordnet=bool(wordnet()))


def said(request: SignedIn, slug: str) -> HttpResponse:
    """What stands beside a sense, once the page has saved a label for it."""
    gold = bool(request.GET.get("gold"))
    project = fetch_project(request.user, slug, Role.CURATOR if gold else Role.ANNOTATOR)
    try:
        sense = sense_named(project, request.user, Name.of(request.GET.get("key", ""), request.GET.get("word", "")))
    except Refusal as refusal:
        return HttpResponse(str(refusal), "text/plain; charset=utf-8", status=400)
    return render(request, "senses/_said.html", {"sense": sense, "gold": gold})


def agreement(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug)
    require_sighted(request.user, project)
    judgements = on_senses(project.judgements.all())
    tables = agreement_tables(agreement_of(judgements), "Agreement on senses", unit="word")
    settled = outcomes(judgements, "sense__lemma", "sense__key")
    page = page_of(request, sorted(Name(*name) for name, value in settled.items() if not value), 20)
    return project_page(
        request,
        "senses/agreement.html",
        project,
        tables=[table.without_links() for table in tables],
        page=page,
        senses=[sense_named(project, request.user, name) for name in page],
        labels=LABELS,
    )


def collapsed(request: SignedIn, pk: int) -> HttpResponse:
    if request.method == "POST":
        corpus, lemma = fetch(request.user, Corpus, Role.CURATOR, pk=pk), request.POST.get("word", "")
        with refusals_shown(request):
            add_tagged_senses(corpus, lemma)
            return redirect(f"{reverse('word-senses', args=[corpus.project.slug])}?{urlencode({'word': lemma})}")
    corpus = fetch_measurable(request.user, pk)
    counts = collapsed_counts(corpus, request.GET.get("q", ""))
    page = page_of(request, counts["words"])
    return project_page(request, "senses/collapsed.html", corpus.project, corpus=corpus, counts=counts, page=page)
