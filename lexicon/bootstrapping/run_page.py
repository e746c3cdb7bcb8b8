"""A run's page: what it proposed, and how the review stands."""

from collections import Counter

from django.http import HttpResponse

from lexicon.bootstrapping.guards import GUARDS
from lexicon.models import BootstrapRun
from lexicon.review.entering import destination_of, set_name
from lexicon.review.verdicts import judged_words, on_words, words_of
from subjsite.accounts.access import fetch
from subjsite.pages import SignedIn, page_of, project_page


def bootstrap_run(request: SignedIn, pk: int) -> HttpResponse:
    run = fetch(request.user, BootstrapRun.objects.select_related("project"), pk=pk)
    page = page_of(request, run.candidates.all(), size=100)
    judged = judged_words(on_words(run.project, request.user), words_of(run))
    return project_page(
        request,
        "lexicon/run.html",
        run.project,
        run=run,
        guards=[(guard.label, run.parameters[name]) for name, guard in GUARDS.items() if name in run.parameters],
        page=page,
        rows=[(candidate, judged.get((candidate.word, candidate.pos))) for candidate in page],
        outcomes=dict(Counter(word.outcome for word in judged.values())),
        unjudged=page.paginator.count - len(judged),
        lexicon=destination_of(run),
        set_name=set_name(run),
    )
