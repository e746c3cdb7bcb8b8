"""Rate limits beyond those of allauth's own forms. ACCOUNT_RATE_LIMITS has the rates."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.core.ratelimit import consume_or_429
from django.http import HttpRequest, HttpResponse

View = Callable[..., HttpResponse]


def limit_wrong_links(view: View) -> View:
    """Turn an address away, whatever link it tries, once the view has counted too many wrong ones from it."""

    @wraps(view)
    def limited(request: HttpRequest, **parts: Any) -> HttpResponse:
        return consume_or_429(request, action="wrong_link", limit_get=True, dry_run=True) or view(request, **parts)

    return limited


def count_wrong_link(request: HttpRequest) -> None:
    consume_or_429(request, action="wrong_link", limit_get=True)
