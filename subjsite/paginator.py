"""Numbered pages of a long list."""

from typing import Any

from django.core import paginator
from django.db.models import QuerySet

LONG_SKIP = 2000  # rows


class Paginator(paginator.Paginator):
    """A database reads every row that it skips, so the later pages of a list by id are counted from its end."""

    def __init__(self, *args: Any, count: int | None = None) -> None:
        super().__init__(*args)
        if count is not None:
            self.count = count

    def page(self, number: Any) -> paginator.Page:
        page, rows = super().page(number), self.object_list
        start, stop = page.start_index() - 1, page.end_index()
        if isinstance(rows, QuerySet) and rows.query.order_by == ("pk",) and start > self.count - stop + LONG_SKIP:
            page.object_list = list(rows.reverse()[self.count - stop : self.count - start])[::-1]
        return page
