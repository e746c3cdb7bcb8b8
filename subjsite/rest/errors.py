"""One shape for every REST error: `detail`, and a list of messages under each field at fault."""

from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from subjsite.errors import Conflict, Refusal


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Conflict):
        return Response({"detail": str(error), "current": error.current}, status=409)
    if isinstance(error, Refusal):
        return Response({"detail": str(error), **({error.field: [str(error)]} if error.field else {})}, status=400)
    response = exception_handler(error, context)
    if response is not None and "detail" not in response.data:
        fields = response.data if isinstance(response.data, dict) else {"body": response.data}
        response.data = {"detail": _flatten(fields), **fields}
    return response


def _flatten(errors: Any) -> str:
    if isinstance(errors, dict):
        return " ".join(f"{field}: {_flatten(messages)}" for field, messages in errors.items() if messages)
    return " ".join(map(_flatten, errors)) if isinstance(errors, list) else str(errors)
