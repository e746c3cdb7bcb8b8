"""Which other columns of a table of several annotators' labels cannot become metadata, which every annotator sees."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from corpora.formats.columns import plain
from corpora.formats.labels import means_subjectivity, numbers_among
from corpora.formats.report import Report
from subjsite.wording import listed

# Words in the name of a column that holds, sums up or explains people's labels.
JUDGEMENT = re.compile(
    r"\b(label|annotat|rating|rater|score|vote|judge?ment|majority|gold|consensus|adjudicat|aggregat|agree|disagree"
    r"|conflict|confidence|subjectiv|rationale|(mean|avg|average|median|final|comments?|notes?)\b)"
)
SAMPLE, LONGEST = 1000, 200  # a column is judged by so many different cells, and so much of each

Cells = dict[str, str]  # a row's cells that are not empty


def revealing_columns(items: Iterable[list[Cells]], label: str, values: Mapping[str, Any], report: Report) -> set[str]:
    """`label` is the label column's name, and `values` its labels.

    A column goes as a whole: keeping it only where an item's rows agree would show what they agree on.
    """
    cells: dict[str, set[str]] = {}
    varying: set[str] = set()
    for first, *others in items:
        for name, cell in first.items():
            if len(seen := cells.setdefault(name, set())) < SAMPLE:
                seen.add(cell[:LONGEST].casefold())
        for other in others:
            varying.update(name for name, _ in first.items() ^ other.items())
    labels = {spelling[:LONGEST].casefold() for spelling in values}
    steady = cells.keys() - varying
    judging = {name for name in steady if _named_for_labels(name, label) or _sums_up(cells[name], labels)}
    for names, what in (
        (varying, "were left out, because they differ between the rows of an item"),
        (judging, "were left out, because they could show annotators other people's labels"),
        (steady - judging, "were kept as metadata, which every annotator sees"),
    ):
        if names:
            report.note(f"Columns that {what}: {listed(sorted(names, key=str.casefold), 20)}.")
    return varying | judging


def _named_for_labels(name: str, label: str) -> bool:
    return bool(JUDGEMENT.search(plain(name))) or (bool(label) and f" {plain(label)} " in f" {plain(name)} ")


def _sums_up(cells: set[str], labels: set[str]) -> bool:
    """A majority has the labels' own values, and perhaps one for a tie. A mean lies within the ratings' range."""
    if labels and len(numbers := numbers_among(labels | cells)) == len(labels | cells):
        ratings = sorted(numbers[label] for label in labels)
        return all(ratings[0] <= numbers[cell] <= ratings[-1] for cell in cells)
    return sum(cell in labels or means_subjectivity(cell) for cell in cells) > len(cells) / 2
