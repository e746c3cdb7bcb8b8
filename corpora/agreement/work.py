"""What the raters did in a corpus, as plain data, and the part of it that counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Any, NamedTuple, Self

import numpy as np
import orjson

from corpora.agreement.measures.arrays import Ints, Mask
from corpora.agreement.measures.marks import COLUMNS, Finishes, Marks
from corpora.agreement.measures.pairing import Outcomes, pair_spans
from corpora.agreement.measures.sentences import Implied, Sentences, implied_labels
from corpora.records import LABEL_TYPES, Span
from corpora.scheme import Scheme
from corpora.subjectivity import DIRECT, EXPRESSIVE
from subjsite.errors import Refusal

Row = Sequence[Any]  # the `COLUMNS` of an annotation, with the database's ids, and the last two as JSON


class Text(NamedTuple):
    id: int
    name: str
    text: str
    sentences: list[Span] | None


class Rater(NamedTuple):
    id: int
    name: str
    is_model: bool = False


@dataclass(frozen=True)
class Work:
    """The first `people` raters are the annotators. The others are only compared with them.

    `finishes` has the completions of expressions, and `dates` those of any work.
    """

    scheme: Scheme
    texts: list[Text]
    raters: list[Rater]
    people: int
    marks: Marks
    finishes: Finishes
    dates: Finishes

    @classmethod
    def of(
        cls,
        scheme: Scheme,
        texts: list[Text],
        raters: list[Rater],
        people: int,
        rows: Iterable[Row],
        completions: Iterable[tuple[int, int, float, bool, float]],
    ) -> Self:
        """`completions` are (document, layer, time, whether of expressions, time for labels).

        Rows of other documents are ignored.
        """
        marks = _marks(rows, scheme, texts, raters)
        documents, layers = _positions(texts), _positions(raters)
        known = sorted((documents[d], layers[r], *rest) for d, r, *rest in completions if d in documents)
        dates = _finishes([(document, rater, labels_at) for document, rater, _, _, labels_at in known])
        # A model finishes nothing, so its expressions count in the documents where it marked any.
        predicted = marks.where(np.array([r.is_model for r in raters], dtype=bool)[marks.rater])
        predicted = predicted.where(_of_types(predicted, scheme, _expression_types(scheme)))
        seen = dict.fromkeys(zip(predicted.document.tolist(), predicted.rater.tolist(), strict=True), np.nan)
        seen |= {(document, rater): at for document, rater, at, full, _ in known if full}
        finishes = _finishes(sorted((*key, at) for key, at in seen.items()))
        return cls(scheme, texts, raters, people, marks, finishes, dates)

    def with_rows(self, gone: Iterable[int], rows: Sequence[Row]) -> Self:
        """The work without the annotations that have these ids, and with these rows."""
        old = self.marks.where(~np.isin(self.marks.id, list(gone)))
        new = _marks(rows, self.scheme, self.texts, self.raters)
        new = replace(
            new,
            attributes=new.attributes + len(old.attribute_sets),
            fragments=(new.fragments + len(old.fragment_sets)) * (new.fragments > 0),
        )
        columns: dict[str, Any] = {name: np.append(getattr(old, name), getattr(new, name)) for name in COLUMNS}
        sets = {name: getattr(old, name) + getattr(new, name) for name in ("attribute_sets", "fragment_sets")}
        marks = Marks(**columns, **sets)
        return replace(self, marks=marks.where(np.argsort(marks.id)))

    def rater(self, name: str) -> int:
        if name not in (names := [rater.name for rater in self.raters]):
            raise Refusal(f"“{name}” has no work here that counts.")
        return names.index(name)

    @cached_property
    def types(self) -> list[str]:
        return [kind.name for kind in self.scheme.types]

    def of_types(self, marks: Marks, names: Iterable[str]) -> Mask:
        return _of_types(marks, self.scheme, names)

    @cached_property
    def expressions(self) -> Marks:
        """Those in documents that their rater finished."""
        marks = self.marks.where(self.of_types(self.marks, _expression_types(self.scheme)))
        return marks.where(self.finishes.find(marks.document, marks.rater) >= 0)

    @cached_property
    def spans(self) -> Marks:
        """The expressions that stand for words of the text: neither empty nor implicit."""
        marks = self.expressions
        start, end = marks.extents()
        flags = [str(given.get("implicit") or "false").lower() != "false" for given in marks.attribute_sets]
        return marks.where((start < end) & ~np.array(flags, dtype=bool)[marks.attributes])

    @cached_property
    def outcomes(self) -> Outcomes:
        return pair_spans(self.spans, self.finishes)

    @cached_property
    def matches(self) -> tuple[Ints, Ints]:
        return self.outcomes.matches()

    @cached_property
    def shared(self) -> Ints:
        """The documents whose expressions two or more people finished."""
        return np.flatnonzero(np.bincount(self.finishes.document[self.finishes.rater < self.people]) > 1)

    @cached_property
    def sentences(self) -> Sentences:
        """Those of finished documents, without blank ones: these would agree for free."""
        rows = [
            (document, start, end)
            for document in np.unique(self.finishes.document).tolist()
            for text in [self.texts[document]]
            for start, end in text.sentences or ()
            if text.text[start:end].strip()
        ]
        return Sentences(*np.array(rows, dtype=int).reshape(-1, 3).T)

    @cached_property
    def private_states(self) -> Marks:
        return self.expressions.where(self.of_types(self.expressions, (DIRECT, EXPRESSIVE)))

    @cached_property
    def implied(self) -> Implied:
        return implied_labels(self.sentences, self.private_states, self.types, self.finishes)

    def left_out(self) -> Counter[str]:
        """People's expressions that no span figure counts, by reason."""
        everything = self.marks.where(self.of_types(self.marks, _expression_types(self.scheme)))
        marked, finished, worded = (
            int((m.rater < self.people).sum()) for m in (everything, self.expressions, self.spans)
        )
        paired = int(((self.spans.rater < self.people) & np.isin(self.spans.document, self.shared)).sum())
        return +Counter(
            {
                "in documents that their annotator has not finished": marked - finished,
                "that are implicit or empty": finished - worded,
                "in documents that no one else finished": worded - paired,
            }
        )


def _expression_types(scheme: Scheme) -> list[str]:
    return [kind.name for kind in scheme.types if kind.name not in LABEL_TYPES]


def _of_types(marks: Marks, scheme: Scheme, names: Iterable[str]) -> Mask:
    wanted = set(names)
    return np.array([kind.name in wanted for kind in scheme.types], dtype=bool)[marks.type]


def _positions(rows: Sequence[Row]) -> dict[int, int]:
    return {row[0]: position for position, row in enumerate(rows)}


def _finishes(rows: Sequence[Row]) -> Finishes:
    document, rater, at = np.array([row[:3] for row in rows], dtype=float).reshape(-1, 3).T
    return Finishes(document.astype(int), rater.astype(int), at)


def _marks(rows: Iterable[Row], scheme: Scheme, texts: list[Text], raters: list[Rater]) -> Marks:
    """In order of id, so that ties fall the same way on every database. Each distinct JSON value is read once."""
    documents, layers = _positions(texts), _positions(raters)
    types = {kind.name: code for code, kind in enumerate(scheme.types)}
    attributes, fragments = defaultdict[str, int](count().__next__), defaultdict(count(1).__next__, {"[]": 0})
    coded = (
        (pk, documents[document], layers[layer], types[kind], start, end, attributes[given], fragments[more])
        for pk, document, layer, kind, start, end, given, more in rows
        if document in documents and kind in types
    )
    table = np.fromiter(chain.from_iterable(coded), dtype=int).reshape(-1, len(COLUMNS))
    columns = dict(zip(COLUMNS, table[np.argsort(table[:, 0])].T.copy(), strict=True))
    attribute_sets, fragment_sets = (list(map(orjson.loads, found)) for found in (attributes, fragments))
    return Marks(**columns, attribute_sets=attribute_sets, fragment_sets=fragment_sets)
