from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import urlencode

from subjsite.accounts.audit_reading import AuditFilter, Trail
from subjsite.accounts.models import Action
from subjsite.pages import SignedIn, checked, page_of, project_page, refusals_shown


def audit_trail(request: SignedIn, slug: str | None = None) -> HttpResponse:
    trail, filters, entries = Trail(request.user, slug), {}, None
    with refusals_shown(request):
        filters = {name: value for name, value in checked(AuditFilter, request.GET).items() if value}
        entries = trail.entries(**filters)
    download = reverse("audit-csv", args=[slug]) if slug else reverse("site-audit-csv")
    context = {
        "page": page_of(request, [] if entries is None else entries),
        "actions": Action.choices,
        "waiting": trail.waiting,
        "download": f"{download}?{urlencode(filters)}".rstrip("?"),
    }
    if trail.project:
        return project_page(request, "accounts/audit.html", trail.project, **context)
    return render(request, "accounts/site_audit.html", context)
