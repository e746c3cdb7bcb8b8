"""A snapshot's data card in Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from corpora.agreement.suggested import notice_of
from corpora.agreement.tables import INTERVALS
from corpora.formats.snapshot import CARD, GUIDELINES, RECORDS, SCHEME
from corpora.scheme import Attribute, Scheme
from corpora.snapshots.counting import PEOPLE
from corpora.snapshots.names import HIDDEN
from subjsite.table_files import one_line
from subjsite.tables import Table
from subjsite.wording import counted

Data = dict[str, Any]
MARKUP = re.compile(r"[\\`*_\[\]<>|~&#]")


def readme_of(card: Data, scheme: Scheme, agreement: list[Table]) -> str:
    sections = (_contents(card), _layers(card), _labels(card), _agreement(card, agreement), _scheme(card, scheme))
    return "\n\n".join(block for section in (*sections, _files(card)) for block in section) + "\n"


def _contents(card: Data) -> Iterator[str]:
    yield f"# {_text(card['name'])}"
    yield _text(
        f"The corpus “{card['corpus']}” of the project “{card['project']}”, as it stood on "
        f"{card['created_at']:%Y-%m-%d at %H:%M:%S} UTC."
    )
    if card["description"].strip():
        yield _text(f"About the project: {card['description']}")
    yield "## Contents"
    totals = ("documents", "sentences", "characters", "annotations")
    yield _table([name.title() for name in totals], [[card[name] for name in totals]])
    if unsplit := card["documents_without_sentences"]:
        yield f"Not counted: the sentences of {counted(unsplit, 'document')} whose boundaries had not been found."
    yield _table(["Split", "Documents"], card["splits"].items())
    if card["subsets"]:
        yield _table(["Subset", "Documents"], card["subsets"].items())


def _layers(card: Data) -> Iterator[str]:
    yield "## Annotators and layers"
    models = ", ".join(f"“{name}”" for name in card["model_layers"])
    yield f"It has layers of {counted(len(card['annotators']), 'annotator')}. " + (
        _text(f"These layers are a model's predictions, not people's work: {models}.")
        if models
        else "No layer is marked as a model's."
    )
    if card["pseudonymous"]:
        yield _text(
            "Annotators have pseudonyms, drawn at random for this snapshot. Their names were also replaced in "
            f"document names, subsets, metadata, attributes and the guidelines, by a pseudonym or by {HIDDEN}. "
            "The documents' texts are unchanged."
        )
    if layers := card["layers"]:
        rows = ([it["name"], it["kind"], it["documents"], it["completed"], it["annotations"]] for it in layers)
        yield _table(["Layer", "Kind", "Documents", "With expressions finished", "Annotations"], rows)
    if card["types"]:
        by_type = (
            [kind, it["name"], it["types"][kind]] for kind in card["types"] for it in layers if kind in it["types"]
        )
        yield _table(["Type", "Layer", "Annotations"], by_type)


def _labels(card: Data) -> Iterator[str]:
    pooled = defaultdict[tuple[str, str], Counter[str]](Counter)
    for layer in card["layers"]:
        whose = "all annotators" if layer["kind"] in PEOPLE else layer["name"]
        for label in layer["labels"]:
            pooled[f"{label['type']}: {label['attribute']}", whose].update(label["values"])
    if pooled:
        yield "## Labels"
        yield f"Each annotation that has a value counts once. `{CARD}` has the counts of each annotator."
        rows = (
            [*key, given.total(), ", ".join(_share(v, n, given.total()) for v, n in given.most_common())]
            for key, given in sorted(pooled.items())
        )
        yield _table(["Label", "Layer", "Annotations", "Values"], rows)


def _share(value: str, count: int, total: int) -> str:
    return f"{_value(value)} {count:,} ({count / total:.1%})"


def _value(value: str) -> str:
    """A value that has a comma, or ends in a number, would run into what stands beside it."""
    return f"“{value}”" if re.search(r",|\b\d+$", value) else value


def _agreement(card: Data, tables: list[Table]) -> Iterator[str]:
    agreement = card["agreement"]
    yield "## Agreement"
    if card["suggestions"]:
        yield _text(notice_of(card["suggestions"]))
    if agreement["undefined"]:
        yield _text(f"Agreement is undefined. {agreement['undefined']}")
        return
    basis = f"Measured on the {counted(agreement['documents'], 'document')} that two or more annotators worked on."
    yield " ".join([basis, "Gold and models take no part.", INTERVALS, *agreement["notes"]])
    for table in tables:
        yield f"**{_text(table.title)}**"
        yield _table(table.headings, table.rows)
        if notes := table.all_notes():
            yield "\n".join(f"- {_text(note)}" for note in notes)


def _scheme(card: Data, scheme: Scheme) -> Iterator[str]:
    def described(attribute: Attribute) -> str:
        values = (" < " if attribute.ordered else ", ").join(map(_value, attribute.values))
        return f"{attribute.name} ({values or attribute.kind})"

    yield "## Scheme"
    used = [kind for kind in scheme.types if kind.name in card["types"]] or scheme.types
    if len(used) < len(scheme.types):
        yield f"These are the types that the records use. `{SCHEME}` has the project's whole scheme."
    rows = (
        [kind.name, "; ".join(map(described, kind.attributes)), ", ".join(slot.name for slot in kind.links)]
        for kind in used
    )
    yield _table(["Type", "Attributes", "Links"], rows)


def _files(card: Data) -> Iterator[str]:
    guidelines = card["guidelines"]
    yield "## Files"
    files = [
        f"`{RECORDS}`: a document a line, with its annotations. Offsets are Unicode code points, end exclusive. "
        f"Its SHA-256 is `{card['records_sha256']}`.",
        f"`{SCHEME}`: the scheme.",
        f"`{GUIDELINES}`: the guidelines of {guidelines:%Y-%m-%d}." if guidelines else "There were no guidelines.",
        f"`{CARD}`: this card as JSON, with the figures unrounded.",
    ]
    yield "\n".join(f"- {file}" for file in files)


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Iterable[object]) -> str:
        return "| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else _text(cell) for cell in cells) + " |"

    return "\n".join([line(headings), "|---" * len(headings) + "|", *map(line, rows)])


def _text(value: object) -> str:
    return MARKUP.sub(r"\\\g<0>", one_line(value))
