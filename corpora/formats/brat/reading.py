"""Which files of a brat collection are one document, and whose layer each of them is."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator

from corpora.formats.brat.standoff import read_standoff
from corpora.formats.files import File, report_others
from corpora.formats.report import Report, at
from corpora.formats.values import label_of, object_of
from corpora.formats.works import IMPORTED, add_layer, keep_labelled_sentences
from corpora.records import GOLD, LAYER_KINDS, SPLITS, Record, text_hash
from subjsite.errors import Refusal
from subjsite.jsontext import load_json
from subjsite.wording import listed

LAYERS_FILE = "layers.json"  # Subjsite's own: each folder's layer and its kind

Parts = tuple[str, ...]  # a path without its suffix


def recognises(files: list[File]) -> bool:
    return any(file.suffix == ".ann" for file in files)


def read(files: list[File], report: Report) -> Iterator[Record]:
    texts, standoffs, listing = _sorted_out(files, report)
    # A folder and a zip of that folder must give the same names.
    folders = [posixpath.dirname(file.name) for file in [*texts.values(), *filter(None, [listing])]]
    depth = len(root.split("/")) if (root := posixpath.commonpath(folders or [""])) else 0
    parents = {_parts(listing)[:-1]} if listing else _annotators_parents(texts)
    layers = _listed_layers(listing, report) if listing else {}
    documents = defaultdict[str, list[tuple[str, Parts]]](list)
    for path in texts:
        level = next((n for n in range(depth, len(path) - 1) if path[:n] in parents), None)
        name = path[depth:] if level is None else path[depth:level] + path[level + 1 :]
        documents["/".join(name)].append((GOLD if level is None else path[level], path))
    if parents and not listing:
        names = sorted({folder for copies in documents.values() for folder, _ in copies})
        report.note(f"Folders that share texts were read as annotators' layers: {listed(names, 20)}.")
    for done, (title, copies) in enumerate(documents.items()):
        report.progress = done / len(documents)
        records: dict[str, Record] = {}
        for folder, path in copies:
            text, standoff = texts[path].text(report), standoffs.get(path)
            if not text.strip() and not (standoff and standoff.size):
                report.warn("Empty files that were skipped", texts[path].name)
                continue
            with at(texts[path].name):
                record = records.setdefault(_key(text), Record(title, text))
            layer = layers.get(folder, (GOLD if folder.lower() == GOLD else folder, IMPORTED))
            _annotate(record, *layer, texts[path], standoff, report)
        if len(records) > 1:
            report.warn("Texts that differ between annotators' folders, and became separate documents", title)
        for record in records.values():
            keep_labelled_sentences(record)
            yield record


def _annotate(record: Record, layer: str, kind: str, text: File, standoff: File | None, report: Report) -> None:
    """brat makes an empty .ann file for every text, so one does not show that anybody has read it."""
    if standoff and (drafts := read_standoff(standoff, record.text, report)):
        with at(standoff.name):
            add_layer(record, layer, kind, drafts)
    else:
        report.warn("Texts without annotations, which were not marked as finished", text.name)


def _parts(file: File) -> Parts:
    return tuple(posixpath.splitext(file.name)[0].split("/"))


def _sorted_out(files: list[File], report: Report) -> tuple[dict[Parts, File], dict[Parts, File], File | None]:
    """The texts, the .ann files and the list of layers."""
    found: dict[str, dict[Parts, File]] = {".txt": {}, ".ann": {}}
    listing = None
    for file in files:
        if file.suffix in found and _parts(file) not in found[file.suffix]:
            found[file.suffix][_parts(file)] = file
        elif posixpath.basename(file.name) == LAYERS_FILE and not listing:
            listing = file
        elif file.suffix == ".conf":
            report.note("brat's .conf files were not read. The scheme grows by what the annotations use.")
        else:
            report_others([file], report)
    for path, file in found[".ann"].items():
        if path not in found[".txt"]:
            raise Refusal(f"{file.name}: Its text, {path[-1]}.txt, is missing. Import the two together.")
    return found[".txt"], found[".ann"], listing


def _key(text: str) -> str:
    """Copies of a text may have been saved on different systems."""
    return text_hash(text.replace("\r\n", "\n").rstrip())


def _annotators_parents(texts: dict[Parts, File]) -> set[Parts]:
    """The folders whose subfolders are annotators', because two of those have one text under one name."""
    names = Counter(path[-1] for path in texts)
    seen, parents = set(), set()
    for path, file in texts.items():
        if names[path[-1]] > 1 and (text := file.text(Report())).strip():
            key = _key(text)
            for level, folder in enumerate(path[:-1]):
                if folder.lower() not in SPLITS:
                    if (twin := (path[:level], path[level + 1 :], key)) in seen:
                        parents.add(path[:level])
                    seen.add(twin)
    return parents


def _listed_layers(file: File, report: Report) -> dict[str, tuple[str, str]]:
    source, layers = file.text(report), {}
    with at(file.name):
        for folder, layer in object_of(load_json(source), "It").items():
            if object_of(layer, "A layer").get("kind") not in LAYER_KINDS:
                raise Refusal(f"The kind of “{folder}” must be one of: {', '.join(LAYER_KINDS)}.")
            layers[folder] = (GOLD if layer["kind"] == GOLD else label_of(layer.get("name"), "name"), layer["kind"])
    return layers
