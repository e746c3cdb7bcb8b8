"""Pages of a list: by number, or by id for a walk that changes to the list cannot disturb."""

from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from subjsite.database import MAX_ID
from subjsite.errors import Refusal
from subjsite.paginator import Paginator
from subjsite.rest.validating import validated

SIZE, MAX_SIZE = 50, 1000


class Paging(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, required=False)
    page_size = serializers.IntegerField(min_value=1, default=SIZE, help_text=f"At most {MAX_SIZE:,} are given.")
    after = serializers.IntegerField(
        min_value=0, max_value=MAX_ID, required=False, help_text="In place of `page`: walk by rising id, from 0."
    )


class Pages(PageNumberPagination):
    request: Request
    django_paginator_class = Paginator

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any] | None:
        self.request, self.asked = request, validated(Paging, request.query_params)
        self.page_size = min(self.asked["page_size"], MAX_SIZE)
        if "after" not in self.asked:
            return super().paginate_queryset(_in_total_order(queryset), request, view)
        if "page" in self.asked or not (_is_table(queryset) and queryset.model._meta.auto_field):
            raise Refusal(
                "Use `page` alone. `after` cannot go with it, nor with a list whose rows have no ids.", field="after"
            )
        rows = list(queryset.filter(pk__gt=self.asked["after"]).order_by("pk")[: self.page_size + 1])
        self.last = _id_of(rows[-2]) if len(rows) > self.page_size else None
        return rows[: self.page_size]

    def get_paginated_response(self, data: Any) -> Response:
        if "after" not in self.asked:
            return super().get_paginated_response(data)
        # Counting for each page would make a walk cost the square of its length.
        following = self.last and replace_query_param(self.request.build_absolute_uri(), "after", self.last)
        return Response({"count": None, "next": following, "previous": None, "results": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True}
        count = {"type": "integer", "nullable": True, "description": "Null with `after`."}
        properties = {"count": count, "next": link, "previous": link, "results": schema}
        return {"type": "object", "required": list(properties), "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return []  # see subjsite.rest.schema


def _is_table(rows: Any) -> bool:
    return isinstance(rows, QuerySet) and not rows.query.group_by


def _in_total_order(rows: Any) -> Any:
    """Rows that tie could otherwise change places between two pages."""
    if not _is_table(rows):
        return rows
    order = rows.query.order_by or rows.model._meta.ordering
    return rows if {"pk", "-pk"} & set(order) else rows.order_by(*order, "pk")


def _id_of(row: Any) -> int:
    return row["id"] if isinstance(row, dict) else row.pk
