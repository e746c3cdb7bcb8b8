"""SemCor as NLTK has it: an XML file per text of the Brown corpus, with WordNet senses on its words."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from corpora.formats import xmlfiles
from corpora.formats.files import File, report_others
from corpora.formats.joining import joined
from corpora.formats.report import Report, at
from corpora.formats.senses import WORDNET, sense_tag, tagged_record
from corpora.formats.xmlfiles import Element
from corpora.records import Draft, Record, Span

PARTS = ("brown1", "brown2", "brownv")
DROPPED = "Tags that SemCor marks as having a sense that WordNet 3.0 lacks, and that kept their older key"


def recognises(files: list[File]) -> bool:
    return any(map(_is_tagged, files))


def _is_tagged(file: File) -> bool:
    return file.suffix == ".xml" and xmlfiles.root_tag(file) == "contextfile"


def read(files: list[File], report: Report) -> Iterator[Record]:
    for done, file in enumerate(files):
        report.progress = done / len(files)
        if not _is_tagged(file):
            report_others([file], report)
            continue
        for context in xmlfiles.parse(file).iter("context"):
            yield _document(context, file, report)


def _document(context: Element, file: File, report: Report) -> Record:
    pieces: list[str] = []
    sentences: list[Span] = []
    tags: list[Draft] = []
    start, paragraph = 0, None
    for sentence in context.iter("s"):
        words = {word: token for word in sentence if (token := (word.text or "").replace("_", " ").strip())}
        if not words:
            continue
        if sentences:
            pieces.append(" " if sentence.getparent() is paragraph else "\n\n")
            start = sentences[-1][1] + len(pieces[-1])
        paragraph = sentence.getparent()
        text, spans = joined(list(words.values()), start)
        pieces.append(text)
        sentences.append((start, start + len(text)))
        with at(file.name, sentence.sourceline):
            tags += _tags(list(words), spans, file, report)
    path = PurePosixPath(file.name)
    with at(file.name):
        record = tagged_record(context.get("filename") or path.stem, "".join(pieces), tags, WORDNET)
    record.sentences, record.subsets = sentences, [part for part in PARTS if part in path.parts]
    return record


def _tags(words: list[Element], spans: list[Span], file: File, report: Report) -> Iterator[Draft]:
    parted: dict[int, list[Span]] = {}  # `dc` says how far off the verb is that a particle belongs to
    for index, word in enumerate(words):
        if (distance := word.get("dc")) and distance.removeprefix("-").isdecimal() and len(distance) < 10:
            parted.setdefault(index + int(distance), []).append(spans[index])
    for index, word in enumerate(words):
        if not (senses := word.get("lexsn")):
            continue
        if not (lemma := word.get("lemma")):
            report.warn("Tags without a lemma that were skipped", file.name, word.sourceline)
            continue
        if "0" in word.get("wnsn", "").split(";"):
            report.warn(DROPPED, file.name, word.sourceline)
        keys = [f"{lemma}%{sense}" for sense in senses.split(";")]
        yield sense_tag(spans[index], keys, lemma, senses[0], parted.get(index, ()))
