"""The ids that no foreign key declares: in plain columns, in JSON, in names, and in stored files."""

import re
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import orjson

from corpora.models import Annotation, Corpus, Document
from lexicon.bootstrapping.methods import METHODS
from lexicon.listings import MAX_ORIGIN
from lexicon.models import BootstrapRun, Entry
from subjsite.archives.projects.ids import IdMap
from subjsite.archives.rows import Model
from subjsite.jsontext import json_text

Change = Callable[[Any], Any]
# A run's accepted words are known by their set's name, as in hybrid-run-7, and by their origin, as in hybrid run 7.
RUN = re.compile(rf"\b((?:{'|'.join(METHODS)})(?:-run-| run ))([0-9]{{1,18}})\b")
MAX_CASES = 2**28  # bytes, unpacked


class Renumbering:
    def __init__(self, ids: Mapping[Model, IdMap]) -> None:
        self.annotation, self.document, self.corpus, self.entry, self.run = (
            ids[model].present_or_gone for model in (Annotation, Document, Corpus, Entry, BootstrapRun)
        )
        self.columns: dict[str, Change] = {
            "corpora.Annotation.links": _in_json(self._links),
            "corpora.Change.annotation_id": self.annotation,
            "corpora.Change.before": _in_json(self._state),
            "corpora.Change.after": _in_json(self._state),
            "corpora.Decision.annotation_id": self.annotation,
            "corpora.Decision.basis": _in_json(self._basis),
            "lexicon.BootstrapRun.parameters": _in_json(self._parameters),
            "lexicon.Entry.origin": self._origin,
            "lexicon.EntrySet.name": self._runs_in,
            "lexicon.SetMember.origin": self._origin,
            "lexicon.LexiconEdit.summary": self._runs_in,
            "lexicon.EntryChange.entry_id": self.entry,
            "lexicon.EntryChange.before": _in_json(self._listing),
            "lexicon.EntryChange.after": _in_json(self._listing),
        }

    def cases(self, packed: bytes) -> bytes:
        """The file of classifiers.cases."""
        columns = orjson.loads(zlib.decompressobj().decompress(packed, MAX_CASES))
        return zlib.compress(orjson.dumps(columns | {"document": list(map(self.document, columns["document"]))}))

    def _links(self, links: dict[str, list[int]]) -> dict[str, list[int]]:
        return {slot: list(map(self.annotation, targets)) for slot, targets in links.items()}

    def _state(self, state: dict[str, Any]) -> dict[str, Any]:
        return state | {"links": self._links(state["links"])}

    def _basis(self, basis: dict[str, Any]) -> dict[str, Any]:
        sources = sorted([self.annotation(pk), layer, edits] for pk, layer, edits in basis["sources"])
        return self._state(basis) | {"sources": sources}

    def _parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        selection = parameters["selection"]
        return parameters | {"selection": selection | {"corpora": list(map(self.corpus, selection["corpora"]))}}

    def _runs_in(self, text: str) -> str:
        return RUN.sub(lambda found: f"{found[1]}{self.run(int(found[2]))}", text)

    def _origin(self, origin: str) -> str:
        return self._runs_in(origin)[:MAX_ORIGIN]

    def _listing(self, listing: dict[str, Any]) -> dict[str, Any]:
        sets = {self._runs_in(name): m | {"origin": self._origin(m["origin"])} for name, m in listing["sets"].items()}
        return listing | {"origin": self._origin(listing["origin"]), "sets": sets}


def _in_json(change: Change) -> Change:
    return lambda text: text if text in ("{}", "null") else json_text(change(orjson.loads(text)))
