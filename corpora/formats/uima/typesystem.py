"""UIMA's types: which are machinery, and what kind of value each feature holds."""

import re
from functools import lru_cache

from corpora.formats import xmlfiles
from corpora.formats.files import File

ROOT_TAG = "typeSystemDescription"
TEXT = "uima.cas.String"
CUSTOM = "webanno.custom."
MACHINERY = re.compile(
    r"uima\.tcas\.DocumentAnnotation|de\.tudarmstadt\.ukp\.(clarin|inception)\..*"
    r"|.*\.dkpro\.core\.api\.(segmentation|lexmorph|metadata|syntax|transform|pdf|xml)\..*"
    rf"|(?!{CUSTOM}).*\.Token"
)


@lru_cache(maxsize=1000)
def type_name(tag: str) -> str:
    """{http:///webanno/custom.ecore}Opinion is webanno.custom.Opinion."""
    address, _, name = tag.rpartition("}")
    return f"{address.removeprefix('{http:///').removesuffix('.ecore').replace('/', '.')}.{name}"


def short_name(kind: str) -> str:
    return kind.rpartition(".")[2]


def is_sentence(kind: str) -> bool:
    """A layer that a team named Sentence holds its labels, not the boundaries."""
    return kind.endswith(".Sentence") and not kind.startswith(CUSTOM)


class TypeSystem:
    def __init__(self, files: list[File]) -> None:
        self._parents: dict[str, str] = {}
        self._ranges: dict[tuple[str, str], str] = {}
        for file in files:
            for description in xmlfiles.parse(file).iterfind("{*}types/{*}typeDescription"):
                kind = description.findtext("{*}name", "").strip()
                self._parents[kind] = description.findtext("{*}supertypeName", "").strip()
                for feature in description.iterfind("{*}features/{*}featureDescription"):
                    name = feature.findtext("{*}name", "").strip()
                    self._ranges[kind, name] = feature.findtext("{*}rangeTypeName", "").strip()

    def range(self, kind: str, feature: str) -> str:
        """The type of a feature's values, or "" if it is not declared."""
        seen = set()
        while kind and kind not in seen and (kind, feature) not in self._ranges:
            seen.add(kind)
            kind = self._parents.get(kind, "")
        declared = self._ranges.get((kind, feature), "")
        return TEXT if self._parents.get(declared) == TEXT else declared  # a text with a fixed set of values
