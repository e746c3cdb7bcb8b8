"""From an archive's ids to this site's. No id that an archive gives can lead to a row of another project."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

from subjsite.archives.container import Damaged
from subjsite.archives.counters import reserve_ids
from subjsite.archives.rows import Model, table_of
from subjsite.database import MAX_ID

RESERVED_AT_ONCE = 50_000


class IdMap:
    """One table's ids. The new ones are in the same order as the old, on which exports and training rest."""

    def __init__(self, model: Model, ids: Iterable[Any]) -> None:
        self.model, self.old, self.new = model, array("q"), array("q")
        self._gone: dict[int, int] = {}
        self._spare: list[int] = []
        last = 0
        for pk in ids:
            if type(pk) is not int or not last < pk < MAX_ID:
                raise Damaged(f"the ids of {table_of(model)} are not in order")
            self.old.append(last := pk)

    def reserve(self) -> None:
        while missing := len(self.old) - len(self.new):
            self.new.extend(reserve_ids(self.model, min(missing, RESERVED_AT_ONCE)))

    def present(self, pk: Any) -> int:
        """For a foreign key, whose row must be in the archive."""
        if new := self._find(pk):
            return new
        raise Damaged(f"a row refers to one of {table_of(self.model)} that it does not have")

    def present_or_gone(self, pk: Any) -> int:
        """For history, which outlives rows. A deleted one gets an id that no row has, and that a revert can give it."""
        if new := self._find(pk) or self._gone.get(pk):
            return new
        if not self._spare:
            self._spare = reserve_ids(self.model, min(len(self._gone) + 1, RESERVED_AT_ONCE))[::-1]
        return self._gone.setdefault(pk, self._spare.pop())

    def _find(self, pk: Any) -> int | None:
        if type(pk) is not int:
            raise Damaged(f"an id of {table_of(self.model)} is not a number")
        place = bisect_left(self.old, pk)
        return self.new[place] if place < len(self.old) and self.old[place] == pk else None
