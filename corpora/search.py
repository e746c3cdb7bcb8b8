"""Full-text search, with FTS5 on SQLite and a GIN index on PostgreSQL.

Both see a text as its runs of letters and digits in lower case. Neither stems or drops words: PostgreSQL's
`english` configuration would lose *not*, *very* and *should*.
"""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from django.db import connection, connections
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from corpora.models import Document
from subjsite.errors import Refusal

MAX_QUERY = 300
TERM = re.compile(r'(lemma:)?(?:["“]([^"”]*)["”]|(\S+))', re.IGNORECASE)
WORD = re.compile(r"[^\W_]+")


class Index(NamedTuple):
    table: str
    key: str
    columns: tuple[str, ...]

    @property
    def content(self) -> str:
        return " || ' ' || ".join(self.columns)

    @property
    def vector(self) -> str:
        return f"strip(to_tsvector('simple', regexp_replace({self.content}, '[^[:alnum:]]+', ' ', 'g')))"


TEXTS = Index("corpora_document", "id", ("name", "text"))
LEMMAS = Index("corpora_analysis", "document_id", ("lemmas",))


class Term(NamedTuple):
    """Words that must stand next to each other. With `prefix`, the last may go on."""

    within: Index
    words: list[str]
    prefix: bool


def terms_of(query: str) -> list[Term]:
    """Read words, "quoted phrases", prefixes with *, and lemma:words."""
    _check_length(query)
    terms = []
    for lemma, phrase, bare in TERM.findall(query):
        words, prefix = WORD.findall((phrase or bare).lower()), bare.endswith("*")
        if lemma:
            terms += [Term(LEMMAS, [word], prefix) for word in words]
        elif words:
            terms.append(Term(TEXTS, words, prefix))
    return terms


def phrase_of(query: str) -> Term:
    """Read the whole query as one phrase."""
    _check_length(query)
    return Term(TEXTS, WORD.findall(query.lower()), query.rstrip(' "”').endswith("*"))


def _check_length(query: str) -> None:
    if len(query) > MAX_QUERY:
        raise Refusal(f"A search can be {MAX_QUERY} characters at most.", field="q")


def pattern_of(term: Term) -> str:
    """A regular expression for the term, which Python and PostgreSQL read alike."""
    return r"(?<![^\W_])" + r"[\W_]+".join(term.words) + ("" if term.prefix else r"(?![^\W_])")


def finder(terms: list[Term]) -> re.Pattern[str]:
    """Finds any of the terms in a text, and a prefix with the rest of its word."""
    return re.compile("|".join(rf"{pattern_of(term)}[^\W_]*" for term in terms), re.IGNORECASE)


def highlighter(query: str) -> re.Pattern[str] | None:
    """Finds the query's terms in a text. The words that begin with a lemma stand in for its forms."""
    terms = [term._replace(prefix=term.prefix or term.within == LEMMAS) for term in terms_of(query)]
    return finder(terms) if terms else None


def matching(documents: QuerySet[Document], query: str) -> QuerySet[Document]:
    """The documents that have every term of the query."""
    return having(documents, terms) if (terms := terms_of(query)) else documents.none()


def having(documents: QuerySet[Document], terms: list[Term]) -> QuerySet[Document]:
    for index in {term.within for term in terms}:
        documents = documents.filter(pk__in=_select(index, [term for term in terms if term.within == index]))
    return documents


def having_any(documents: QuerySet[Document], words: Collection[str]) -> QuerySet[Document]:
    """The documents that have one of these runs of letters and digits, as a word or as a lemma."""
    texts, lemmas = (
        Q(pk__in=_select(index, [Term(index, [word], False) for word in words], either=True))
        for index in (TEXTS, LEMMAS)
    )
    return documents.filter(texts | lemmas) if words else documents.none()


def _select(index: Index, terms: list[Term], *, either: bool = False) -> RawSQL:
    return (_postgresql if connection.vendor == "postgresql" else _sqlite)(index, terms, either)


def _sqlite(index: Index, terms: list[Term], either: bool) -> RawSQL:
    query = (" OR " if either else " ").join(f'"{" ".join(term.words)}"' + "*" * term.prefix for term in terms)
    return RawSQL(f"SELECT rowid FROM {index.table}_search WHERE {index.table}_search MATCH %s", [query])


def _postgresql(index: Index, terms: list[Term], either: bool) -> RawSQL:
    """Phrases are checked against the text itself, because a tsvector has positions for only 16,383 words.

    The subquery hides how common the words are. For a common one, the planner would tokenise every text again.
    """
    query = (" | " if either else " & ").join(" & ".join(term.words) + ":*" * term.prefix for term in terms)
    phrases = [pattern_of(term) for term in terms if len(term.words) > 1]
    conditions = [f"{index.vector} @@ (SELECT to_tsquery('simple', %s))", *[f"({index.content}) ~* %s"] * len(phrases)]
    return RawSQL(f"SELECT {index.key} FROM {index.table} WHERE {' AND '.join(conditions)}", [query, *phrases])


def install_indexes(using: str, **_: Any) -> None:
    """Run after every migration, since SQLite drops a table's triggers whenever Django rebuilds the table."""
    database = connections[using]
    statements = _postgresql_index if database.vendor == "postgresql" else _sqlite_index
    with database.cursor() as cursor:
        for index in (TEXTS, LEMMAS):
            if index.table in database.introspection.table_names(cursor):
                for statement in statements(index):
                    cursor.execute(statement)


def _postgresql_index(index: Index) -> list[str]:
    return [f"CREATE INDEX IF NOT EXISTS {index.table}_search ON {index.table} USING gin (({index.vector}))"]


def _sqlite_index(index: Index) -> list[str]:
    table, search, columns = index.table, f"{index.table}_search", ", ".join(index.columns)
    new, old = (", ".join(f"{row}.{column}" for column in (index.key, *index.columns)) for row in ("new", "old"))
    add = f"INSERT INTO {search} (rowid, {columns}) VALUES ({new});"
    remove = f"INSERT INTO {search} ({search}, rowid, {columns}) VALUES ('delete', {old});"
    options = f"content='{table}', content_rowid='{index.key}', columnsize=0, tokenize='unicode61 remove_diacritics 0'"
    return [
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {search} USING fts5({columns}, {options})",
        f"CREATE TRIGGER IF NOT EXISTS {search}_insert AFTER INSERT ON {table} BEGIN {add} END",
        f"CREATE TRIGGER IF NOT EXISTS {search}_delete AFTER DELETE ON {table} BEGIN {remove} END",
        f"CREATE TRIGGER IF NOT EXISTS {search}_update AFTER UPDATE OF {columns} ON {table} BEGIN {remove} {add} END",
    ]
