"""An entry's uses, and the reports on a lexicon."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse

from corpora.agreement.measuring import require_sighted
from corpora.forms import SelectionForm
from corpora.selection import Selection
from lexicon.blinding import fetch_entry
from lexicon.evidence.reporting import report_order, reports
from lexicon.evidence.uses import usage_of
from lexicon.models import Lexicon
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import enqueue
from subjsite.pages import SignedIn, bound, page_of, project_page, role_to_post, submit


def uses(request: SignedIn, pk: int) -> HttpResponse:
    entry = fetch_entry(request.user, pk)
    usage = usage_of(entry, request.user)
    context = {"entry": entry, "usage": usage, "polarities": usage.polarities.most_common()}
    return project_page(request, "lexicon/_uses.html", entry.lexicon.project, **context)


def lexicon_reports(request: SignedIn, pk: int) -> HttpResponse:
    lexicon = fetch(request.user, Lexicon.objects.select_related("project"), role_to_post(request, Role.CURATOR), pk=pk)
    require_sighted(request.user, project := lexicon.project, "a report")

    def start(**choices: Any) -> Job:
        return enqueue(report_order(lexicon, **choices), project=project, user=request.user)

    form = bound(SelectionForm, request, project=project)
    page = page_of(request, reports().filter(project=project, params__lexicon=lexicon.pk), size=20)
    return submit(form, start) or project_page(
        request, "lexicon/reports.html", project, lexicon=lexicon, form=form, page=page
    )


def report(request: SignedIn, pk: int) -> HttpResponse:
    job = fetch(request.user, reports().select_related("project"), pk=pk)
    require_sighted(request.user, project := job.project, "a report")
    selection = Selection(**job.params["selection"])
    corpora = list(project.corpora.filter(pk__in=selection.corpora).values_list("name", flat=True))
    narrowed = {"corpus": corpora, "subset": selection.subsets}  # the concordance takes one of each, or all
    scope = {name: values[0] for name, values in narrowed.items() if len(values) == 1} | {"split": selection.split}
    context = {
        "lexicon": project.lexicons.filter(pk=job.params["lexicon"]).first(),
        "scope": urlencode(scope),
    }
    return project_page(request, "lexicon/report.html", project, job=job, report=job.result, **context)
