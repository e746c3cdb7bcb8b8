"""The answer to a request that raised an error."""

import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.defaults import server_error

from subjsite.outages import outage_of

RETRY_AFTER = 5


def failure(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`, which sees the errors of pages, REST and middleware alike. It must read no database."""
    if not (outage := outage_of(sys.exception())):
        return server_error(request)
    headers = {"Retry-After": str(RETRY_AFTER)}
    if request.path.startswith(("/api/", "/healthz")):
        return JsonResponse({"detail": outage.message}, status=outage.status, headers=headers)
    return HttpResponse(render_to_string("outage.html", {"outage": outage}), status=outage.status, headers=headers)
