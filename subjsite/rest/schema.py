"""What the OpenAPI schema says of every operation: its paging, its filters and its errors."""

from typing import Any

from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme
from drf_spectacular.openapi import AutoSchema

from subjsite.rest.paging import Paging

ERROR = {
    "type": "object",
    "required": ["detail"],
    "properties": {
        "detail": {"type": "string"},
        "current": {"nullable": True, "description": "With 409: how the thing stands now."},
    },
    "additionalProperties": {"type": "array", "items": {"type": "string"}, "description": "A field at fault."},
}
ERRORS = {
    "400": "The input cannot be used.",
    "401": "The token is missing, wrong, expired or revoked.",
    "403": "Your role or your token does not allow this.",
    "404": "It does not exist, or you may not see it.",
    "503": "The database is away or busy. Try again.",
}
BODY_ERRORS = {"413": "The body is too large.", "415": "The body's type cannot be read."}
WRITE_ERRORS = {"409": "It changed after you read it.", "507": "The server's disk is full."}


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        if self.method != "GET":
            return []
        paged = self._is_list_view() and self._get_paginator()
        return [each for each in (getattr(self.view, "filters", None), paged and Paging) if each]


class TokenScheme(KnoxTokenScheme):
    target_class = "subjsite.rest.authentication.TokenAuthentication"


def describe_errors(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Error"] = ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for operations in result["paths"].values():
        for method, operation in operations.items():
            errors = ERRORS | (WRITE_ERRORS if method != "get" else {})
            for status, meaning in (errors | (BODY_ERRORS if "requestBody" in operation else {})).items():
                operation["responses"].setdefault(status, {"description": meaning, "content": content})
    return result
