"""Checking a request's body or query string against a serializer."""

from functools import cache
from typing import Any

from rest_framework.exceptions import ValidationError
from rest_framework.serializers import Serializer


@cache
def reader(serializer: type[Serializer]) -> Serializer:
    """One for all requests, so it must keep no state. Making it copies each field, which costs more than using it."""
    return serializer()


def validated(serializer: type[Serializer], data: Any) -> dict[str, Any]:
    if data is None:
        raise ValidationError({"non_field_errors": ["No data provided"]})
    return dict(reader(serializer).run_validation(data))
