"""Writing MPQA 2.0 and reading it again."""

import re
from collections import Counter
from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given, settings

from corpora.formats import mpqa
from corpora.formats.files import File
from corpora.formats.mpqa import writing
from corpora.formats.report import Report
from corpora.records import Draft, LayerState, Record
from tests.corpora import strategies
from tests.corpora.test_import_text import read

FINISHED = {"gold": LayerState("gold", datetime(2027, 1, 2, tzinfo=UTC))}


def again(*records):
    """The records as they are read back, and the export's count of each loss."""
    report = Report()
    archive = ZipFile(BytesIO(b"".join(mpqa.write(records, report))))
    files = [File(i.filename, i.file_size, lambda i=i: archive.open(i)) for i in archive.infolist()]
    losses = [re.match(r"(.*?): ([\d,]+) \(", warning).groups() for warning in report.warnings()]
    return list(mpqa.read(files, Report())), Counter({what: int(count) for what, count in losses})


def on_one_line(value):
    return isinstance(value, str) and value == value.strip() != "" and not set(value) & set("\r\n\t")


@settings(max_examples=50, deadline=None, derandomize=True)
@given(strategies.records(types=("agent", "sense", "two words")))
def test_what_the_format_can_hold_comes_back_and_the_rest_is_counted(record):
    record.name = "one"
    [back], losses = again(record)
    assert (back.text, back.sentences, back.subsets) == (record.text, record.sentences, record.subsets)

    people = [name for name in ("gold", "ann", "bo") if name in record.layers]
    layer = next(iter([name for name in people if record.layers[name].completed] + people + list(record.layers)), None)
    kept = sorted((d for d in record.annotations if d.layer == layer), key=lambda d: (d.start, d.end))
    assert [bool(state.completed) for state in back.layers.values()] == [
        bool(state.completed) for name, state in record.layers.items() if name == layer
    ]
    agents = {draft.id: position for position, draft in enumerate(kept) if draft.type == "agent"}
    changed, named, lost_links = 0, set(), 0
    for draft, twin in zip(kept, back.annotations, strict=True):
        assert (twin.type, twin.start, twin.end) == (draft.type.replace(" ", "_"), draft.start, draft.end)
        plain = {name: v for name, v in draft.attributes.items() if on_one_line(v) and '"' not in v}
        assert plain.items() <= twin.attributes.items()
        chain = draft.links.get("nested-source", [])
        sources = [agents[id] for id in chain] if agents.keys() >= set(chain) else []
        assert twin.links == ({"nested-source": sources} if sources else {})
        changed += len(draft.attributes) - len(plain)
        lost_links += sum(map(len, draft.links.values())) - len(sources)
        named.update(sources)

    held = {
        key: value
        for key, value in record.metadata.items()
        if not re.search(r"\s", key)
        and all(map(on_one_line, value if isinstance(value, list) and len(value) > 1 else [value]))
    }
    assert held.keys() <= back.metadata.keys()
    assert losses == +Counter(
        {
            writing.OTHER_LAYERS: len(record.annotations) - len(kept),
            writing.NOT_GOLD: layer not in ("gold", None),
            writing.FRAGMENTS: sum(bool(draft.fragments) for draft in kept),
            writing.TYPES: sum(" " in draft.type for draft in kept),
            writing.ATTRIBUTES: changed,
            writing.LINKS: lost_links,
            writing.NEW_IDS: len(named),
            writing.METADATA: len(record.metadata) - len(held),
            writing.SPLITS: bool(record.split),
        }
    )
    assert held.items() <= back.metadata.items()


def test_a_link_to_the_second_mention_of_a_source_stays_there():
    drafts = [
        Draft("agent", 0, 2, {"id": "us"}, id=1),
        Draft("agent", 8, 10, {"id": "us"}, id=2),
        Draft("direct-subjective", 3, 7, links={"nested-source": [1, 2]}, id=3),
    ]
    [back], losses = again(Record("a", "We fear us.", layers=FINISHED, annotations=drafts))
    assert (back.annotations[1].links, losses) == ({"nested-source": [0, 2]}, {writing.NEW_IDS: 1})


def test_sentence_labels_come_back_without_finishing_the_document():
    drafts = [Draft("sentence", 0, 8, {"subjectivity": "objective"}, id=1), Draft("split", 7, 8, id=2)]
    record = Record("a", "It is 9.", sentences=[(0, 8)], layers={"gold": LayerState("gold")}, annotations=drafts)
    [back], losses = again(record)
    assert (back.layers, back.sentences, losses) == (record.layers, [(0, 8)], {writing.RESERVED: 1})
    assert [(span.type, span.attributes) for span in back.annotations] == [("sentence", {"subjectivity": "objective"})]


def test_crlf_stays_even_where_the_offsets_would_fit_lf_better():
    [back], _ = again(Record("a", "We\r\nfear it.", layers=FINISHED, annotations=[Draft("agent", 3, 7, id=1)]))
    assert back.text == "We\r\nfear it."


def test_awkward_names_keep_their_documents_apart():
    names = ["../up", "a", "a", "a/b", "man_anns/x", " spaced"]
    back, losses = again(*(Record(name, f"Text {n}", subsets=["all", "a/b"]) for n, name in enumerate(names)))
    assert [(record.text, record.subsets) for record in back] == [(f"Text {n}", ["all"]) for n in range(6)]
    assert losses[writing.SUBSETS] == 6


@pytest.mark.long
def test_the_real_corpus_comes_back_the_same(real_data):
    def content(record):
        return record.name, record.text, record.metadata, record.subsets, record.sentences, record.annotations

    records, _ = read(real_data / "mpqa/mpqa-2.0.zip")
    back, losses = again(*records)
    assert list(map(content, back)) == list(map(content, records))
    assert (len(back), losses) == (492, {})
    assert all(record.layers["gold"].completed for record in back)


def test_a_chain_of_sources_is_never_written_shorter():
    drafts = [Draft("agent", 0, 2, {"id": "we"}, id=1), Draft("person", 8, 10, id=2)]
    drafts.append(Draft("direct-subjective", 3, 7, links={"nested-source": [1, 2]}, id=3))
    [back], losses = again(Record("a", "We fear us.", layers=FINISHED, annotations=drafts))
    assert (back.annotations[1].links, losses) == ({}, {writing.LINKS: 2})
