"""The subsets, metadata keys and metadata values that corpora have."""

from collections.abc import Iterable

from django.db import connection

from corpora.models import Corpus, Facet
from subjsite.database import MAX_ID


def facet_values(corpora: Iterable[Corpus | int], key: str = Facet.SUBSET, *, limit: int = MAX_ID) -> list[str]:
    """The subsets of these corpora, or the values that they have for a metadata key, with `limit` from each."""
    ids = [corpus if isinstance(corpus, int) else corpus.pk for corpus in corpora]
    found = [_names(_distinct("value", f'corpus_id = {pk:d} AND "key" = %s', limit), [key, key]) for pk in ids]
    return found[0] if len(found) == 1 else sorted(set().union(*found))


def facet_keys(corpus: Corpus, *, limit: int) -> list[str]:
    keys = _names(_distinct("key", f"corpus_id = {corpus.pk:d}", limit + 1), [])
    return [key for key in keys if key != Facet.SUBSET][:limit]


def facet_sizes(corpus: Corpus, *, limit: int) -> dict[str, int]:
    """How many values each key has, the subsets' too, counted up to `limit`."""
    own = f"corpus_id = {corpus.pk:d}"
    values = _distinct("value", f'{own} AND "key" = known.name', limit)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT name, (SELECT count(*) FROM ({values}) AS v) FROM ({_distinct('key', own)}) AS known")
        return dict(cursor.fetchall())


def _distinct(column: str, condition: str, limit: int = MAX_ID) -> str:
    """SQL that hops through the index from each value to the next. DISTINCT would read a row for every document."""
    least = f'SELECT min("{column}") FROM {Facet._meta.db_table} WHERE'
    return (
        f"WITH RECURSIVE found (name) AS (SELECT ({least} {condition}) UNION ALL "
        f'SELECT ({least} {condition} AND "{column}" > found.name) FROM found WHERE name IS NOT NULL) '
        f"SELECT name FROM found WHERE name IS NOT NULL LIMIT {limit:d}"
    )


def _names(query: str, values: list[str]) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return [name for (name,) in cursor.fetchall()]
