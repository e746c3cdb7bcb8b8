from django.http import HttpResponse

from lexicon.models import BootstrapRun, Entry
from subjsite.accounts.access import fetch
from subjsite.pages import SignedIn, page_of, project_page


def bootstrap_run(request: SignedIn, pk: int) -> HttpResponse:
    run = fetch(request.user, BootstrapRun.objects.select_related("project"), pk=pk)
    page = page_of(request, run.candidates.all(), size=100)
    default = Entry.objects.filter(lexicon__project=run.project, lexicon__is_default=True, pos__in=["noun", "anypos"])
    known = dict(default.filter(text__in=[candidate.word for candidate in page]).values_list("text", "strength"))
    rows = [(candidate, known.get(candidate.word, "")) for candidate in page]
    corpora = run.project.corpora.filter(pk__in=run.parameters["selection"]["corpora"])
    return project_page(request, "lexicon/run.html", run.project, run=run, page=page, rows=rows, corpus=corpora.first())
