"""One shape for every REST error: `detail`, and a list of messages under each field at fault."""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import Http404
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from subjsite.errors import Conflict, Refusal, Refusals

MAX_TOLD = 10  # messages in `detail`


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Conflict):
        return Response({"detail": str(error), "current": error.current}, status=409)
    if isinstance(error, Refusals):
        return _at_fault(error.faults)
    if isinstance(error, Refusal):
        return Response({"detail": str(error), **({error.field: [str(error)]} if error.field else {})}, status=400)
    if isinstance(error, ValidationError):
        return _at_fault(error.detail if isinstance(error.detail, dict) else {"body": error.detail})
    if isinstance(error, RequestDataTooBig):
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        return Response({"detail": f"Without its files, a body can be {limit:,} bytes at most."}, status=413)
    return exception_handler(NotFound() if isinstance(error, Http404) and not error.args else error, context)


def _at_fault(errors: dict[Any, Any]) -> Response:
    fields = {field: list(messages_in(inner)) for field, inner in errors.items()}
    told = [f"{field}: {message}" for field, messages in fields.items() for message in messages]
    more = f" And {len(told) - MAX_TOLD:,} more." if len(told) > MAX_TOLD else ""
    return Response({**fields, "detail": " ".join(told[:MAX_TOLD]) + more}, status=400)


def messages_in(errors: Any) -> Iterator[str]:
    """Flatten the errors of a list or an object, each after the index or key that it is about."""
    if not isinstance(errors, dict | list):
        yield str(errors)
        return
    for place, inner in errors.items() if isinstance(errors, dict) else enumerate(errors):
        yield from (message if isinstance(inner, str) else f"{place}: {message}" for message in messages_in(inner))
