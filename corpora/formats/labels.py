"""What a table's label column becomes: sentence subjectivity, or an attribute of the column's name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from corpora.formats.report import Report
from corpora.records import MAX_LABEL, subjectivity_of
from corpora.scheme import MAX_CHOICES
from subjsite.errors import Refusal
from subjsite.wording import listed

SUBJECTIVITY = "subjectivity"
MISSING = {"na", "n/a", "#n/a", "nan", "null"}  # how R, Excel, pandas and databases write an empty cell
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
NUMBER = re.compile(r"[-+]?(\d{1,15}(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?")


def numbers_among(cells: Iterable[str]) -> dict[str, float]:
    """The cells that are numbers, with a decimal point or a decimal comma."""
    return {cell: float(pointed) for cell in cells if NUMBER.fullmatch(pointed := cell.replace(",", "."))}


def same_text(text: str) -> str:
    """What two texts share if they differ only in spacing, or in how an accent is encoded."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def same_name(name: str) -> str:
    """What two labels or names share if they also differ in letter case, or by a full stop at the end."""
    return same_text(unicodedata.normalize("NFKC", name)).casefold().removesuffix(".")


def means_subjectivity(label: str) -> bool:
    try:
        return bool(subjectivity_of(same_name(label)))
    except Refusal:
        return False


def read_labels(column: str, labels: Counter[str], report: Report) -> tuple[str, Mapping[str, Any]]:
    """The attribute's name, and the value that each spelling of a label stands for."""
    read = {label: subjectivity_of(same_name(label)) for label in labels if means_subjectivity(label)}
    if len(read) == len(labels):
        return SUBJECTIVITY, read
    # Models read `subjectivity`, so it must never gain a third value.
    name = f"{SUBJECTIVITY}-label" if column.casefold() == SUBJECTIVITY else column[:MAX_LABEL]
    if name != column or sum(labels[label] for label in read) > labels.total() / 2:
        others = listed(f"“{label[:40]}”" for label in labels if label not in read)
        report.note(
            f"The column “{column}” became the attribute {name}, and not sentence subjectivity, "
            f"because it has labels that are neither subjective nor objective: {others}."
        )
    if len(numbers := numbers_among(labels)) == len(labels) and _commas_are_decimal(column, numbers, report):
        return name, _ratings(numbers)
    return name, one_spelling(labels, "Labels", report)


def _commas_are_decimal(column: str, numbers: Mapping[str, float], report: Report) -> bool:
    """1,250 could be either number, so another label has to settle it."""
    if not (commas := [label for label in numbers if "," in label]):
        return True
    if clear := next((label for label in commas if not THOUSANDS.fullmatch(label)), ""):
        report.note(f"Commas in the column “{column}” were read as decimal points: “{clear}” is {numbers[clear]:g}.")
    else:
        report.note(f"The labels in “{column}” stay texts, because the comma in “{commas[0]}” could mark thousands.")
    return bool(clear)


def _ratings(numbers: Mapping[str, float]) -> Mapping[str, Any]:
    """A few numbers are a scale, whose values the scheme can list and order. Many are measurements."""
    if len(set(numbers.values())) > MAX_CHOICES:
        return numbers
    return {label: f"{number + 0:.15g}" for label, number in numbers.items()}


def one_spelling(names: Counter[str], what: str, report: Report) -> dict[str, str]:
    """Read names that differ only in how they were typed as the commonest of them."""
    commonest: dict[str, str] = {}
    spellings = {}
    for name, count in names.most_common():
        spellings[name] = commonest.setdefault(same_name(name), name)
        if spellings[name] != name:
            message = f"{what} that were read as another, which differs only in letter case, spacing or a full stop"
            report.warn(message, f"“{name}” as “{spellings[name]}”", count=count)
    return spellings
