"""Records and a scheme with pseudonyms, and without the ids, times and orders that would give the people away."""

import random
import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import count
from operator import itemgetter
from typing import Any

import orjson

from corpora.records import SENSE
from corpora.scheme import Attribute, Scheme
from corpora.schemes.built_in import BUILT_IN
from corpora.snapshots.names import HIDDEN, WORD, Names
from subjsite.jsontext import dump_json
from subjsite.wording import counted, listed

Data = dict[str, Any]
# The ends of the names of fields that say who annotated. Their values are names, even if the project knows none such.
SAYS_WHO = re.compile(
    r"(annotator|rater|(?<!en)(?<!de)coder|worker|labell?er|(annotated|labell?ed|created|completed|updated)[\W_]?by)"
    r"[\W_]?(id|name|email)?$",
    re.IGNORECASE,
)
DICTIONARY = {(SENSE, "key"), (SENSE, "lemma")}  # "bill%1:10:00::" is not about Bill


def credited_in(lines: Iterable[bytes]) -> set[str]:
    """Whoever the records' metadata and attributes say annotated."""

    def within(field: str, value: Any) -> Iterator[str]:
        if isinstance(value, dict):
            for key, inner in value.items():
                yield from within(key, inner)
        elif isinstance(value, list):
            for inner in value:
                yield from within(_of_each(field), inner)
        elif _is_credit(field, value):
            yield str(value)

    fields = ([r["metadata"], *(a["attributes"] for a in r["annotations"])] for r in map(orjson.loads, lines))
    return {name for found in fields for name in within("", found)}


def draw_pseudonyms(people: Collection[str], taken: Collection[str]) -> dict[str, str]:
    """Each person's pseudonym, in the pseudonyms' order. The draw has no seed, so no one can repeat it."""
    width, used = len(str(len(people))), {name.casefold() for name in taken}
    free = (name for n in count(1) if (name := f"person-{n:0{width}}") not in used)
    return dict(zip(random.SystemRandom().sample(list(people), len(people)), free, strict=False))


class Disguise:
    """`key` has the pseudonym of each person, by their layer's name if they have one."""

    def __init__(self, key: Mapping[str, str], names: Names) -> None:
        self.key, self.names, self.mentioning = key, names, 0
        self.layers, self.fields = dict(key), set[str]()
        # Someone called Low must not turn an intensity into a pseudonym.
        self.terms = {term for scheme in BUILT_IN.values() for term in _terms(scheme())}

    def lines(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        """In order of their new names: the order of import may go annotator by annotator. It sorts on disk."""
        records = (self._record(orjson.loads(line)) for line in lines)
        rows = ((re.sub("[0-9]+", lambda n: n[0].zfill(20), r["name"]), dump_json(r) + b"\n") for r in records)
        with closing(sqlite3.connect("")) as sorter:
            sorter.execute("CREATE TABLE records (name TEXT, line BLOB)")
            sorter.executemany("INSERT INTO records VALUES (?, ?)", rows)
            yield from map(itemgetter(0), sorter.execute("SELECT line FROM records ORDER BY name, line"))

    def scheme(self, scheme: Scheme) -> Scheme:
        types = [
            replace(
                kind,
                name=self._term(kind.name),
                attributes=_resorted(kind.attributes, [self._attribute(kind.name, a) for a in kind.attributes]),
                links=_resorted(
                    kind.links, [replace(s, name=self._term(s.name), target=self._term(s.target)) for s in kind.links]
                ),
            )
            for kind in scheme.types
        ]
        return Scheme(_resorted(scheme.types, types))

    def warnings(self) -> list[str]:
        """What a curator should look at before publishing."""
        found = []
        if self.fields:
            found.append(f"Names were replaced in these metadata and attributes: {listed(sorted(self.fields), 20)}.")
        if self.mentioning:
            texts = counted(self.mentioning, "document")
            found.append(f"A member's or an annotator's name is in the text of {texts}. Texts are never changed.")
        return found

    def _attribute(self, kind: str, attribute: Attribute) -> Attribute:
        name = self._term(attribute.name)
        if _says_who(attribute.name) and attribute.kind != "flag":
            return Attribute(name, "text")
        values = [self._term(value) for value in attribute.values]
        if values == attribute.values or (kind, attribute.name) in DICTIONARY:
            return replace(attribute, name=name)
        return Attribute(name, attribute.kind, sorted(set(values)))

    def _record(self, record: Data) -> Data:
        self.mentioning += bool(self.names.mentions(record["text"]))
        layers = [
            {
                "name": self._layer(layer["name"]),
                "kind": "imported" if layer["name"] in self.key else layer["kind"],
                "completed": bool(layer["completed"]),
            }
            | ({"suggestions": sorted(map(self._layer, layer["suggestions"]))} if "suggestions" in layer else {})
            for layer in record["layers"]
        ]
        return record | {
            "name": self.names.replaced(record["name"]),
            "metadata": self._value("", record["metadata"]),
            "subsets": sorted(set(map(self.names.replaced, record["subsets"]))),
            "layers": sorted(layers, key=itemgetter("name")),
            "annotations": self._annotations(record["annotations"]),
        }

    def _annotations(self, annotations: list[Data]) -> list[Data]:
        ordered = sorted(annotations, key=lambda a: (self._layer(a["layer"]), a["id"]))
        ids = {annotation["id"]: number for number, annotation in enumerate(ordered, 1)}
        renamed = (
            {
                "id": ids[a["id"]],
                "layer": self._layer(a["layer"]),
                "type": self._term(a["type"]),
                "start": a["start"],
                "end": a["end"],
                "attributes": self._value("", a["attributes"]) | _of_dictionary(a),
                "fragments": a["fragments"],
                "links": {self._term(slot): [ids[to] for to in a["links"][slot]] for slot in sorted(a["links"])},
            }
            | ({"suggested_by": self._layer(a["suggested_by"])} if "suggested_by" in a else {})
            for a in ordered
        )
        return sorted(renamed, key=itemgetter("start"))

    def _layer(self, name: str) -> str:
        if name not in self.layers:
            self.layers[name] = _free(self.names.replaced(name, True), self.layers.values())
        return self.layers[name]

    def _term(self, text: str, hide: bool = False) -> str:
        return text if text in self.terms else self.names.replaced(text, hide)

    def _value(self, field: str, value: Any, hide: bool = False) -> Any:
        if isinstance(value, dict):
            renamed: Data = {}
            for key, inner in value.items():
                renamed[_free(self._term(key, hide), renamed)] = self._value(key, inner, hide)
            return dict(sorted(renamed.items()))
        if isinstance(value, list):
            hide = hide or self.names.several_in(" ".join(WORD.findall(str(value))))
            return [self._value(_of_each(field), inner, hide) for inner in value]
        if _is_credit(field, value):
            new = HIDDEN if hide else self.names.whole(str(value))
        else:
            new = self._term(value, hide) if isinstance(value, str) else value
        if new != value:
            self.fields.add(field)
        return new


def _is_credit(field: str, value: Any) -> bool:
    return type(value) in (str, int) and value != "" and _says_who(field)


def _of_each(field: str) -> str:
    """A list called `annotators` holds names, where a single value would be their number."""
    return field[:-1] if field.endswith(("s", "S")) and _says_who(field[:-1]) else field


@lru_cache(maxsize=1000)
def _says_who(field: str) -> bool:
    return bool(SAYS_WHO.search(field))


def _of_dictionary(annotation: Data) -> Data:
    return {name: value for name, value in annotation["attributes"].items() if (annotation["type"], name) in DICTIONARY}


def _free(name: str, taken: Collection[str]) -> str:
    """Two names that differed only in who they mention must stay two."""
    return next(f"{name} ({n})" for n in count(2) if f"{name} ({n})" not in taken) if name in taken else name


def _resorted(before: list[Any], after: list[Any]) -> list[Any]:
    """The parts of a scheme that were named for people go last, in the order of their new names."""
    unchanged = {part.name for part in before}
    return sorted(after, key=lambda part: "" if part.name in unchanged else part.name)


def _terms(scheme: Scheme) -> Iterator[str]:
    for kind in scheme.types:
        yield from (kind.name, *(slot.name for slot in kind.links))
        for attribute in kind.attributes:
            yield from (attribute.name, *attribute.values)
