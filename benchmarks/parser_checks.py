"""What must hold of whatever a parser accepts. Each target reads one file, and raises if it finds a fault."""

import json
import re
import sqlite3
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import orjson
from lxml import html

from corpora import records, search
from corpora.formats import FORMATS, read_corpus
from corpora.formats.files import single_file
from corpora.formats.report import Report
from corpora.models import Layer
from corpora.scheme import check_value
from corpora.team.markup import render_markdown
from lexicon.formats.files import FORMATS as LEXICON_FORMATS
from lexicon.formats.files import read_lexicon
from lexicon.models import Entry, EntrySet, Judgement, Sense
from lexicon.senses.table import read_labels
from subjsite.errors import Refusal
from subjsite.jsontext import ESCAPED_NUL

MARKDOWN_TAGS = "div p h2 h3 h4 h5 h6 a img em strong s code pre ul ol li blockquote hr br table thead tbody tr th td"
MARKDOWN_ATTRIBUTES = {"href", "src", "alt", "title", "class", "start"}

texts = sqlite3.connect(":memory:")
texts.execute("CREATE VIRTUAL TABLE corpora_document_search USING fts5(text)")


def storable(value: Any) -> None:
    """PostgreSQL takes no NUL, and neither database a surrogate or NaN. orjson takes no integer over 64 bits."""
    orjson.dumps(value, default=list)
    assert not ESCAPED_NUL.search(json.dumps(value, default=str, allow_nan=False)), "a NUL character"


def fits(model: Any, **values: str) -> None:
    for name, value in values.items():
        storable(value)
        assert len(value) <= (model._meta.get_field(name).max_length or len(value)), f"too long a {name}"


def corpus(path: Path, name: str, format: str = "") -> None:
    for record in read_corpus(path, report := Report(), name=name, format=format):
        storable([record.name, record.text, record.metadata, record.subsets])
        assert 0 < len(record.name) <= records.MAX_NAME and record.split in ("", *records.SPLITS)
        assert all(0 <= start <= end <= len(record.text) for start, end in record.sentences or ()), "a sentence"
        for layer, state in record.layers.items():
            fits(Layer, name=layer)
            assert layer and state.kind in records.LAYER_KINDS and (layer == records.GOLD) == (state.kind == "gold")
        ids = [(draft.layer, draft.id) for draft in record.annotations if isinstance(draft.id, int | str)]
        for draft in record.annotations:
            _check_draft(draft, record)
            assert all((draft.layer, id) in ids for targets in draft.links.values() for id in targets), "a link"
    storable(report.warnings())


def _check_draft(draft: records.Draft, record: records.Record) -> None:
    storable([draft.type, draft.attributes, list(draft.links)])
    assert draft.layer in record.layers and 0 < len(draft.type) <= records.MAX_LABEL
    for start, end in [(draft.start, draft.end), *draft.fragments]:
        assert type(start) is type(end) is int and 0 <= start <= end <= len(record.text), "offsets"
    try:
        for name, value in draft.attributes.items():
            check_value(name, value)
    except Refusal as refusal:
        raise AssertionError(f"The editor could not save it again: {refusal}") from None


def lexicon(path: Path, name: str) -> None:
    listings = read_lexicon(single_file(path, name), report := Report()).values()
    for clue, origin, sets in listings:
        fits(
            Entry, text=clue.text, pos=clue.words[0].pos, strength=clue.strength, polarity=clue.polarity, origin=origin
        )
        for set_name in sets:
            fits(EntrySet, name=set_name)
    for format in LEXICON_FORMATS.values():
        b"".join(format.write(listings))
    storable(report.warnings())


def sense_labels(path: Path, name: str) -> None:
    for line in read_labels(single_file(path, name), report := Report()):
        fits(Sense, key=line.name.key, lemma=line.name.lemma, pos=line.pos, gloss=line.gloss)
        fits(Sense, inventory=line.name.inventory)
        fits(Judgement, source=line.rater, value=line.label)
    storable(report.warnings())


def query(path: Path, name: str) -> None:
    typed = path.read_text(errors="replace")
    search.highlighter(typed)
    for term in [*search.terms_of(typed), search.phrase_of(typed)]:
        re.compile(search.pattern_of(term))
        if term.words:
            sql = search.having(search.Document.objects.values("pk"), [term._replace(within=search.TEXTS)])
            texts.execute("SELECT 1 FROM corpora_document_search(?)", sql.query.sql_with_params()[1])


def markup(path: Path, name: str) -> None:
    for element in html.fromstring(f"<div>{render_markdown(path.read_text(errors='replace'))}</div>").iter():
        assert element.tag in MARKDOWN_TAGS.split() and {*element.attrib} <= MARKDOWN_ATTRIBUTES
        assert not re.match(r"\s*(javascript:|vbscript:|data:text)", element.get("href", ""), re.IGNORECASE)


TARGETS: dict[str, Callable[[Path, str], None]] = {
    **{format: partial(corpus, format=format) for format in FORMATS},
    **{"any": corpus, "zip": corpus},  # the format is recognised; a zip's own bytes are varied
    **{"lexicon": lexicon, "sense-labels": sense_labels, "query": query, "markup": markup},
}
