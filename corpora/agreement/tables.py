"""A report laid out as tables."""

from collections.abc import Callable, Iterator
from typing import Any

from corpora.agreement.measures.figures import RESAMPLES
from subjsite.tables import Cell, Data, Table

LABELS, SPANS = "labels", "spans"
INTERVALS = f"Ranges are 95% intervals from {RESAMPLES:,} seeded resamples of the documents."
MAX_MATRIX = 12
SIZES = ("documents", "items", "spans", "unitizing_documents", "comparisons")
HEADINGS = {
    "documents": "Documents",
    "items": "Items",
    "observed": "Observed",
    "krippendorff_alpha": "Krippendorff's α",
    "fleiss_kappa": "Fleiss' κ",
    "kappa": "Cohen's κ",
    "linear_kappa": "Linear κ",
    "quadratic_kappa": "Quadratic κ",
    "spans": "Spans",
    "exact_f1": "Exact F1",
    "overlap_f1": "Overlap F1",
    "agr": "Mean agr",
    "agr_first": "agr(A‖B)",
    "agr_second": "agr(B‖A)",
    "unitizing_alpha": "Unitizing α",
    "unitizing_documents": "Documents for α",
    "comparisons": "Comparisons",
    "disagreements": "Disagreements",
}


def tables_of(report: Data) -> dict[str, Table]:
    tables: list[Table] = []
    if labels := report[LABELS]:
        title = f"{labels['title']}, at the {labels['level']} level"
        notes = tuple(labels["notes"])
        team = [labels["team"] | {"annotators": str(labels["annotators"])}]
        tables += [
            _table(LABELS, title, team, {"annotators": "Annotators"}, lambda _: {"of": LABELS}, notes),
            *_common(LABELS, labels, labels["title"]),
            *_confusions(labels),
        ]
    if spans := report[SPANS]:
        rows = [spans["team"] | {"name": "All types"}, *(row | {"name": row["type"]} for row in spans["types"])]
        notes = tuple(spans["notes"])
        tables += [
            _table(
                SPANS, "Finding spans", rows, {"name": "Type"}, lambda r: {"of": SPANS, "type": r.get("type")}, notes
            ),
            *_common(SPANS, spans, "Finding spans"),
        ]

    def question(row: Data) -> Data:
        other = {} if row["attribute"] == report["attribute"] else {"level": "", "order": ""}
        return {"of": LABELS, "attribute": row["attribute"], **other}

    names = {"title": "Label", "level": "Level"}
    tables.append(_table("breakdown", "By type and attribute", report["breakdown"], names, question))
    return {table.name: table for table in tables if table.rows}


def agreement_tables(found: Data, title: str, *, unit: str) -> list[Table]:
    """What `label_agreement` found, for the team and for each pair. `unit` names what its intervals resample."""

    def table(name: str, title: str, rows: list[Data], names: Data) -> Table:
        rows = [{key: value for key, value in row.items() if key != "documents"} for row in rows if row["items"]]
        return _table(name, title, rows, names, lambda _: {}, (f"Ranges are 95% intervals from resampled {unit}s.",))

    tables = [
        table("agreement", title, [found["team"] | {"people": str(len(found["people"]))}], {"people": "People"}),
        table("agreement-pairs", f"{title}, each pair", found["pairs"], {"first": "A", "second": "B"}),
    ]
    return [table for table in tables if table.rows]


def period_name(period: Data) -> str:
    """Its first day, and the time if new guidelines started it."""
    return period["since"][:16].replace("T", " ").removesuffix(" 00:00")


def _table(
    name: str, title: str, rows: list[Data], names: Data, cases: Callable[[Data], Data], notes: tuple[str, ...] = ()
) -> Table:
    keys = [key for key in HEADINGS if rows and key in rows[0]]
    cells = [
        [Cell(row[key]) for key in names] + [Cell(row[key], cases(row) | {"agreeing": key in SIZES}) for key in keys]
        for row in rows
    ]
    return Table(name, title, [*names.values(), *(HEADINGS[key] for key in keys)], cells, len(names), notes)


def _common(of: str, section: Data, subject: str) -> Iterator[Table]:
    def table(name: str, title: str, rows: list[Data], names: Data, query: list[str], *notes: str) -> Table:
        def cases(row: Data) -> Data:
            return {"of": of, **{key: row[key] for key in query}}

        return _table(f"{of}-{name}", f"{subject}, {title}", rows, names, cases, notes)

    pair, timeline = {"first": "A", "second": "B"}, section["timeline"]
    yield table("pairs", "each pair", section["pairs"], pair, [*pair])
    pooled = "A person's comparisons with each of the others are pooled."
    yield table("rest", "each against the rest", section["rest"], {"first": "Annotator"}, ["first"], pooled)
    caution = "Gold that was adjudicated from a person's work is not independent of it."
    caution += " A model that was trained here is not compared on the texts that it learned from."
    caution += " A model's spans count only in documents where it marked any." * (of == SPANS)
    yield table("references", "against gold and models", section["references"], pair, [*pair], caution)
    worst = [row | {"document": row["id"]} for row in section["worst_documents"]]
    unit = "two people's labels of one item" if of == LABELS else "one span and one other person, who may have no match"
    yield table("documents", "most disagreement", worst, {"name": "Document"}, ["document"], f"A comparison is {unit}.")
    periods = [row | {"name": period_name(row)} for row in timeline["periods"]]
    dated = f"Work as it stood when it was finished, by {timeline['unit']} in UTC. New guidelines start a new period."
    dated += f" α is {section['level']}." if of == LABELS else ""
    yield table("timeline", "over time", periods, {"name": "From"}, ["since", "until"], dated, *timeline["notes"])


def _confusions(labels: Data) -> Iterator[Table]:
    if len(labels["pairs"]) != 1:
        yield _confusion("confusions", "all pairs pooled", labels, labels["confusions"], {})
    for number, pair in enumerate(labels["pairs"] + labels["references"], 1):
        if len(labels["values"]) <= MAX_MATRIX or len(labels["pairs"]) == number == 1:
            sides = {side: pair[side] for side in ("first", "second")}
            yield _confusion(
                f"confusions-{number}", "{first} and {second}".format(**sides), labels, pair["confusions"], sides
            )


def _confusion(name: str, about: str, labels: Data, found: list[list[Any]], sides: Data) -> Table:
    counts, title = {(first, second): count for first, second, count in found}, f"Confusions: {about}"
    values = [value for value in labels["values"] if any(value in cell for cell in counts)]

    def cell(first: str, second: str) -> Cell:
        if not sides and values.index(first) > values.index(second):
            return Cell("")
        query = {"of": LABELS, **sides, "first_value": first, "second_value": second}
        return Cell(count := counts.get((first, second), 0), query if count else None)

    if len(values) > MAX_MATRIX:
        rows = [[Cell(a), Cell(b), cell(a, b)] for a, b in counts if a != b][:MAX_MATRIX]
        headings = [*(sides.values() or ("One label", "The other")), "Comparisons"]
        return Table(name, title, headings, rows, 2, ("These are the commonest.",))
    rows = [[Cell(first), *(cell(first, second) for second in values)] for first in values]
    note = (
        "Rows are {first}, and columns {second}.".format(**sides)
        if sides
        else "Every two labels of an item count once."
    )
    return Table(name, title, ["Label", *values], rows, 1, (note,))
