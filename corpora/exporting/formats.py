"""The formats that a corpus can be exported in, and what each is given to write."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from corpora.formats import brat, conll, csv_tables, docbin, mpqa
from corpora.records import LABEL_TYPES, SENSE, SENTENCE

EXPRESSION = "expression"
EVERYTHING = (EXPRESSION, SENTENCE, SENSE)
CSV, ZIP = "text/csv", "application/zip"
JSONL = "jsonl"


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    media_type: str
    write: Callable[..., Iterator[bytes]] | None = None  # JSONL is written straight from the database
    kinds: tuple[str, ...] = EVERYTHING
    derives: bool = False  # its sentence labels are those that training reads, derived ones among them
    one_layer: bool = False
    tags_tokens: bool = False  # a token outside every span is a negative case, so only finished work can be written
    every_document: bool = False  # also those that have nothing annotated

    @property
    def is_table(self) -> bool:
        return self.media_type == CSV

    def holds(self, annotation_type: str) -> bool:
        return kind_of(annotation_type) in self.kinds


def kind_of(annotation_type: str) -> str:
    return annotation_type if annotation_type in LABEL_TYPES else EXPRESSION


SENTENCES = Format("CSV of sentences", "-sentences.csv", CSV, csv_tables.write_sentences, (SENTENCE,), derives=True)
FORMATS = {
    JSONL: Format("JSONL", ".jsonl", "application/x-ndjson"),
    "sentences.csv": SENTENCES,
    "expressions.csv": Format(
        "CSV of expressions", "-expressions.csv", CSV, csv_tables.write_expressions, (EXPRESSION,)
    ),
    "senses.csv": Format("CSV of sense tags", "-senses.csv", CSV, csv_tables.write_senses, (SENSE,)),
    "conll": Format(
        "CoNLL with BIO tags", ".conll", "text/plain", conll.write, (EXPRESSION,), one_layer=True, tags_tokens=True
    ),
    "docbin": Format(
        "spaCy DocBin",
        ".spacy",
        "application/octet-stream",
        docbin.write,
        derives=True,
        one_layer=True,
        tags_tokens=True,
    ),
    "mpqa": Format("MPQA 2.0", "-mpqa.zip", ZIP, mpqa.write, one_layer=True, every_document=True),
    "brat": Format("brat", "-brat.zip", ZIP, brat.write, every_document=True),
}
NAMES = FORMATS | {"csv": SENTENCES}
