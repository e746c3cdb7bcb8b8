"""GATE's XML. A file is a document, and each of its annotation sets is a layer."""

from collections.abc import Iterator

from corpora.formats import xmlfiles
from corpora.formats.files import File, names_of, report_others
from corpora.formats.mpqa.conventions import (
    AUTOMATIC,
    AUTOMATIC_TYPES,
    EMPTY_VALUES,
    is_boundary,
    resolve_links,
    tidied,
)
from corpora.formats.report import Report, at
from corpora.formats.works import IMPORTED, add_layer
from corpora.formats.xmlfiles import Element
from corpora.records import GOLD, MAX_LABEL, SENTENCE, Draft, Record, Span
from corpora.scheme import check_imported
from subjsite.errors import Refusal

GOLD_SETS = (GOLD, "key", "consensus", "mpqa")  # in order of preference
DEFAULT_SET = "default"
MARKUP_SET = "Original markups"
ANNIE_TYPES = ("Token", "SpaceToken", "Split", "Lookup", "DEFAULT_TOKEN")


def recognises(files: list[File]) -> bool:
    return any(file.suffix == ".xml" and _is_gate(file) for file in files)


def _is_gate(file: File) -> bool:
    return xmlfiles.root_tag(file) == "GateDocument"


def read(files: list[File], report: Report) -> Iterator[Record]:
    documents = list(filter(_is_gate, files)) or files
    report_others(files, report, read=documents)
    for done, (file, name) in enumerate(names_of(documents).items()):
        report.progress = done / len(documents)
        yield _record(file, name, report)


def _record(file: File, name: str, report: Report) -> Record:
    root = xmlfiles.parse(file)
    with at(file.name):
        if (content := root.find("TextWithNodes")) is None:
            raise Refusal("It has no TextWithNodes. In GATE, save the document as GATE XML.")
        metadata = tidied(_features(root.iterfind("GateDocumentFeatures/Feature")))
        record = Record(metadata.pop("docId", name), "".join(map(str, content.itertext())), metadata)
    nodes = _nodes(content)
    sets: dict[str, list[Draft]] = {}
    sentences: dict[str, set[Span]] = {}
    for element in root.iterfind("AnnotationSet"):
        name = element.get("Name", "").strip()[:MAX_LABEL] or DEFAULT_SET
        for draft in _drafts(file, element, nodes, report):
            if draft.type == SENTENCE:
                sentences.setdefault(name, set()).add((draft.start, draft.end))
            if not is_boundary(draft.type, draft.attributes):
                sets.setdefault(name, []).append(draft)
            elif draft.attributes:
                report.warn("Features of sentence boundaries that were dropped", count=len(draft.attributes))
    _add_layers(record, sets, report)
    if sentences:
        chosen = sentences.get(_gold_set(sets)) or next(iter(sentences.values()))
        record.sentences = sorted(chosen)
        if others := set().union(*sentences.values()) - chosen:
            report.warn("Sentence boundaries of further sets that were skipped", file.name, count=len(others))
    return record


def _nodes(content: Element) -> dict[str, int]:
    """Where each node stands. Its id is no guide: that counts UTF-16 units, and CRLF, which XML reads as LF."""
    nodes, position = {}, len(content.text or "")
    for node in content:
        nodes[node.get("id", "")] = position
        position += sum(map(len, node.itertext())) + len(node.tail or "")
    return nodes


def _features(features: Iterator[Element]) -> list[tuple[str, str]]:
    return [(feature.findtext("Name", "").strip(), feature.findtext("Value", "")) for feature in features]


def _drafts(file: File, annotations: Element, nodes: dict[str, int], report: Report) -> Iterator[Draft]:
    for element in annotations.iterfind("Annotation"):
        kind = element.get("Type", "").strip()
        kind = SENTENCE if kind == "Sentence" else kind
        if annotations.get("Name") == MARKUP_SET:
            report.warn(f"Annotations of the set “{MARKUP_SET}”, which is the source's layout, that were skipped")
        elif kind in AUTOMATIC_TYPES:
            report.warn(AUTOMATIC.format(kind))
        elif kind in ANNIE_TYPES:
            report.warn(f"{kind} annotations, which GATE makes by itself, that were skipped")
        else:
            with at(file.name, element.sourceline):
                features = _features(element.iterfind("Feature"))
                draft = Draft(kind, _offset(element, "StartNode", nodes), _offset(element, "EndNode", nodes))
                if draft.end < draft.start:
                    raise Refusal("The annotation's EndNode comes before its StartNode.")
                draft.attributes = tidied(features)
                check_imported(kind, draft.attributes)
            if empty := len(features) - len(draft.attributes):
                report.warn(EMPTY_VALUES, count=empty)
            yield draft


def _offset(annotation: Element, end: str, nodes: dict[str, int]) -> int:
    if (node := annotation.get(end, "")) not in nodes:
        raise Refusal(f"The annotation's {end} is “{node}”, but the text has no such node.")
    return nodes[node]


def _gold_set(sets: dict[str, list[Draft]]) -> str:
    names = {name.lower(): name for name in sorted(sets)}  # “gold” itself comes last, and so wins over “Gold”
    return next((names[name] for name in GOLD_SETS if name in names), DEFAULT_SET if len(sets) == 1 else "")


def _add_layers(record: Record, sets: dict[str, list[Draft]], report: Report) -> None:
    gold = _gold_set(sets)
    for name, drafts in sets.items():
        layer = GOLD if name == gold else name
        if layer != name:
            report.note(f"The annotation set “{name}” was read as gold.")
        resolve_links(drafts, record.name, report)
        add_layer(record, layer, IMPORTED, drafts)
        if layer == DEFAULT_SET:  # beside named sets it holds leftovers, and is nobody's reading of the document
            record.layers[layer].completed = None
