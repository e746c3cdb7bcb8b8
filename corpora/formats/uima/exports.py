"""Finding the XMI files of each document, and putting them together as its layers."""

import io
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from corpora.formats import xmlfiles
from corpora.formats.files import File, names_of, open_member, open_zip, report_others
from corpora.formats.report import Report, at
from corpora.formats.uima.cas import Cas, read_cas, title_of
from corpora.formats.uima.typesystem import ROOT_TAG, TypeSystem
from corpora.formats.works import IMPORTED, add_layer, has_expressions
from corpora.records import GOLD, MAX_LABEL, Record
from subjsite.errors import Refusal
from subjsite.jsontext import load_json

PROJECT_FILE = "exportedproject.json"
WORK = re.compile(r"(?:.*/)?(annotation|curation)/([^/]+)/([^/]+)\.(?:zip|xmi)", re.IGNORECASE)
INITIAL = "INITIAL_CAS"  # the document as it was before anyone opened it
NO_XMI = "It holds no XMI. In INCEpTION, export the project with the secondary format UIMA CAS XMI (XML 1.0)."

Finished = set[tuple[str, str]] | None  # documents' names and layers, if the export says which are finished


def recognises(files: list[File]) -> bool:
    return any(_is_xmi(file) or _is_project_file(file) for file in files)


def _is_xmi(file: File) -> bool:
    return file.suffix == ".xmi" or (file.suffix == ".xml" and xmlfiles.root_tag(file) == "XMI")


def _is_project_file(file: File) -> bool:
    return posixpath.basename(file.name) == PROJECT_FILE


def _type_systems(files: list[File]) -> list[File]:
    return [file for file in files if file.suffix == ".xml" and xmlfiles.root_tag(file) == ROOT_TAG]


def read(files: list[File], report: Report) -> Iterator[Record]:
    project, described = list(filter(_is_project_file, files)), _type_systems(files)
    if len(project) > 1:
        raise Refusal(f"{project[1].name}: This is a second project. Import them one at a time.")
    documents = _of_project(files) or ({} if project else _by_title(list(filter(_is_xmi, files)) or files))
    if not documents:
        raise Refusal(f"{project[0].name}: {NO_XMI}")
    report_others(files, report, read=[*project, *described, *(f for own in documents.values() for f in own.values())])
    types, finished = TypeSystem(described), _finished(project[0], report) if project else None
    for done, (name, own) in enumerate(documents.items()):
        report.progress = done / len(documents)
        by_text = defaultdict[str, dict[str, Cas]](dict)
        for layer, file in own.items():
            cas = _unzipped(file, report) if file.suffix == ".zip" else read_cas(file, types, report)
            by_text[cas.text][layer] = cas
        if len(by_text) > 1:
            report.warn("Documents whose files differ in the text, and were imported apart", name)
        unrelated = not project and len(by_text) == len(own) > 1  # they only share a title or a folder
        for layers in by_text.values():
            layer, cas = next(iter(layers.items()))
            with at(own[layer].name):
                if unrelated:
                    record = _record(f"{name}/{layer}", {GOLD: cas}, finished, report)
                else:
                    record = _record(name, layers, finished, report)
            yield record


def _layer_of(user: str) -> str:
    user = user[:MAX_LABEL].strip()
    return f"{user} (annotator)" if user.lower() == GOLD else user


def _of_project(files: list[File]) -> dict[str, dict[str, File]]:
    """Each document's files by layer, with the curated one first."""
    documents = defaultdict[str, dict[str, File]](dict)
    for file in sorted(files, key=lambda file: "curation/" not in file.name):
        if match := WORK.fullmatch(file.name):
            folder, name, user = match.groups()
            documents[name].setdefault(GOLD if folder.lower() == "curation" else _layer_of(user), file)
    return dict(sorted(documents.items()))


def _by_title(files: list[File]) -> dict[str, dict[str, File]]:
    """Files that name the same document are its annotators' work. One that stands alone is gold."""
    groups = defaultdict(list)
    for file, name in names_of(files).items():
        groups[title_of(file) or name].append(file)
    return {title: _by_annotator(own) if len(own) > 1 else {GOLD: own[0]} for title, own in groups.items()}


def _by_annotator(files: list[File]) -> dict[str, File]:
    """They are named by the first part of their paths that tells them all apart."""
    paths = [PurePosixPath(file.name).with_suffix("").parts[::-1] for file in files]
    choices = (*zip(*paths, strict=False), [file.name[-MAX_LABEL:] for file in files])
    users = next((names for names in choices if len(set(names)) == len(files)), choices[-1])
    return {GOLD if user == "CURATION_USER" else _layer_of(user): file for user, file in zip(users, files, strict=True)}


def _unzipped(file: File, report: Report) -> Cas:
    """A project holds each person's work on a document as a zip of its XMI and its type system."""
    if file.size > xmlfiles.MAX_TREE:
        raise Refusal(f"{file.name}: The file is larger than the limit of {xmlfiles.MAX_TREE >> 20} MB for XML.")
    with file.open() as stream:
        data = stream.read()
    with open_zip(io.BytesIO(data), file.name, "Export the project again.") as archive:
        members = [
            File(f"{file.name}/{i.filename}", i.file_size, partial(open_member, archive, i)) for i in archive.infolist()
        ]
        if len(found := list(filter(_is_xmi, members))) != 1:
            raise Refusal(f"{file.name}: {'It holds more than one XMI file.' if found else NO_XMI}")
        return read_cas(found[0], TypeSystem(_type_systems(members)), report)


def _finished(file: File, report: Report) -> Finished:
    content = file.text(report)
    with at(file.name):
        project = load_json(content.encode())
        try:
            annotated = [d for d in project["annotation_documents"] if d["state"] == "FINISHED"]
            curated = [d for d in project["source_documents"] if d["state"] == "CURATION_FINISHED"]
            return {(d["name"], _layer_of(d["user"])) for d in annotated} | {(d["name"], GOLD) for d in curated}
        except (KeyError, TypeError, AttributeError):
            raise Refusal("It does not list the documents and their states. Export the project again.") from None


def _record(name: str, layers: dict[str, Cas], finished: Finished, report: Report) -> Record:
    first = next(iter(layers.values()))
    sentences = next((cas.sentences for cas in layers.values() if cas.sentences), set())
    record = Record(name.removesuffix(".txt"), first.text, first.metadata, sentences=sorted(sentences) or None)
    for layer, cas in layers.items():
        if cas.sentences - sentences:
            report.warn("Layers whose own sentence boundaries were skipped", f"{name}: {layer}")
        complete = layer != INITIAL and has_expressions(cas.drafts) if finished is None else (name, layer) in finished
        if complete or cas.drafts:
            add_layer(record, layer, IMPORTED, cas.drafts, finished=complete)
            if not complete:
                record.layers[layer].completed = None
    return record
