"""The pages for reviewing a run's words, for disputes, and for the results."""

from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from corpora.agreement.measuring import require_sighted
from lexicon.clues import POLARITIES
from lexicon.models import BootstrapRun
from lexicon.review.entering import choose_destination
from lexicon.review.judging import judge_word, withdraw_verdict
from lexicon.review.results import Results, reviewers_agreement
from lexicon.review.serializers import NewWordVerdictSerializer, ReviewResultsFilter, WhoseVerdictSerializer
from lexicon.review.verdicts import DISPUTED, OBJECTIVE, VALUES, judged_words, on_words
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Project, Role
from subjsite.accounts.projects import named
from subjsite.pages import SignedIn, checked, page_of, project_page, refusals_shown, role_to_post


def review(request: SignedIn, pk: int) -> HttpResponse:
    run = fetch(request.user, BootstrapRun.objects.select_related("project"), Role.ANNOTATOR, pk=pk)
    return project_page(request, "lexicon/review/review.html", run.project, run=run)


@require_POST
def destination(request: SignedIn, pk: int) -> HttpResponse:
    run = fetch(request.user, BootstrapRun.objects.select_related("project"), Role.CURATOR, pk=pk)
    with refusals_shown(request):
        lexicon = named(run.project.lexicons.all(), request.POST.get("lexicon", ""), field="lexicon")
        choose_destination(run, lexicon, author=request.user)
        messages.success(request, f"This run's accepted words go to {lexicon}.")
    return redirect(run)


def disputes(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, role_to_post(request, Role.CURATOR))
    require_sighted(request.user, project)
    if request.method == "POST":
        with refusals_shown(request):
            _rule(request, project)
        return redirect(request.get_full_path())
    judged = judged_words(on_words(project)).values()
    lists = {
        "disputed": [word for word in judged if word.outcome == DISPUTED],
        "gold": [word for word in judged if word.gold],
        "all": list(judged),
    }
    show = request.GET["show"] if request.GET.get("show") in lists else "disputed"
    return project_page(
        request,
        "lexicon/review/disputes.html",
        project,
        show=show,
        counts={name: len(words) for name, words in lists.items()},
        page=page_of(request, lists[show]),
        tables=[table.without_links() for table in reviewers_agreement(project).values()],
        files=_files(project, []),
        values=VALUES,
        polarities=POLARITIES,
    )


def results(request: SignedIn, slug: str) -> HttpResponse:
    project, context = fetch_project(request.user, slug), {}
    with refusals_shown(request):
        found = Results(project, request.user, checked(ReviewResultsFilter, request.GET)["run"])
        tables, chosen = found.tables(), [run.pk for run in found.runs]
        context = {
            "chosen": chosen,
            "disputed": found.disputed,
            "has_curve": any(line.points for line in found.lines),
            "tables": [tables[name].without_links() for name in ("accepted", "sizes")],
            "files": _files(project, chosen),
        }
    return project_page(request, "lexicon/review/results.html", project, runs=project.bootstrap_runs.all(), **context)


def _rule(request: SignedIn, project: Project) -> None:
    if not request.POST.get("value"):
        withdraw_verdict(project, author=request.user, **checked(WhoseVerdictSerializer, request.POST))
        return
    ruling = checked(NewWordVerdictSerializer, request.POST)
    if ruling["value"] == OBJECTIVE:  # the form's polarity is for the other two buttons
        ruling["polarity"] = ""
    judge_word(project, author=request.user, **ruling)


def _files(project: Project, runs: list[int]) -> dict[str, str]:
    query = urlencode({"run": runs}, doseq=True)
    return {kind: f"{reverse(f'review-{kind}', args=[project.slug])}?{query}" for kind in ("csv", "latex", "svg")}


urlpatterns = [
    path("bootstrap-runs/<int:pk>/review/", review, name="review"),
    path("bootstrap-runs/<int:pk>/lexicon/", destination, name="run-destination"),
    path("projects/<str:slug>/review/disputes/", disputes, name="review-disputes"),
    path("projects/<str:slug>/review/results/", results, name="review-results"),
]
