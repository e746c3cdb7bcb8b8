"""Addresses of the parts of a scheme, and what becomes of an annotation when a part is renamed, merged or deleted."""

import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from corpora.records import LABEL_TYPES, OBJECTIVE, SENSE, SUBJECTIVE
from corpora.scheme import Scheme
from corpora.subjectivity import DIRECT, EXPRESSIVE
from subjsite.errors import Refusal

State = dict[str, Any]  # an annotation's type, attributes and links, and whatever else it has


@dataclass(frozen=True)
class Part:
    """A type, one of its attributes, one of that attribute's values, or one of the type's link slots."""

    type: str
    attribute: str | None = None
    value: str | None = None
    slot: str | None = None

    def __post_init__(self) -> None:
        if self.slot is not None and self.attribute is not None:
            raise Refusal("Name an attribute or a slot, not both.", field="slot")
        if self.value is not None and self.attribute is None:
            raise Refusal("Name the attribute that the value belongs to.", field="attribute")

    def __str__(self) -> str:
        return " › ".join(self.address().values())

    def address(self) -> dict[str, str]:
        return {level: name for level, name in asdict(self).items() if name is not None}

    @property
    def level(self) -> str:
        return list(self.address())[-1]

    @property
    def name(self) -> str:
        return getattr(self, self.level)

    @property
    def parent(self) -> "Part | None":
        above = list(self.address().items())[:-1]
        return Part(**dict(above)) if above else None

    def named(self, name: str) -> "Part":
        return replace(self, **{self.level: name})

    def siblings(self, scheme: Scheme) -> list[str]:
        """The names at this level, whether or not this one is among them."""
        if not self.parent:
            return [kind.name for kind in scheme.types]
        above = self.parent.within(scheme)
        if self.level == "value":
            return above.values
        return [item.name for item in (above.links if self.level == "slot" else above.attributes)]

    def within(self, scheme: Scheme) -> Any:
        """The type, attribute or slot at this address. For a value, its attribute."""
        if self.name not in self.siblings(scheme):
            raise Refusal(f"The scheme has no {self.level} “{self}”.", field=self.level)
        kind = scheme.type(self.type)
        assert kind
        if self.attribute is not None:
            return kind.attribute(self.attribute)
        return kind if self.slot is None else kind.slot(self.slot)

    def key(self, scheme: Scheme) -> str:
        found = self.within(scheme)
        return found.keys.get(self.value, "") if self.attribute is not None else found.key


# Training, evaluation and the editor's sentence mode read these.
PROTECTED = {
    Part(kind, *path)
    for kind in LABEL_TYPES
    for path in ([], ["subjectivity"], ["subjectivity", SUBJECTIVE], ["subjectivity", OBJECTIVE])
} | {Part(SENSE, "key")}
# corpora.subjectivity reads these.
DERIVING = {
    Part(kind, *path) for kind in (DIRECT, EXPRESSIVE) for path in ([], ["intensity"], ["intensity", "low"])
} | {Part(DIRECT, "intensity", "neutral"), Part(DIRECT, "insubstantial")}

# corpora.agreement reads these, on any type.
MEASURED = re.compile(r"implicit|inferred|insubstantial|.*-uncertain|polarity( neutral| uncertain-.*)?")


def warning_for(part: Part) -> str:
    if part not in DERIVING:
        if not MEASURED.fullmatch(" ".join(filter(None, [part.attribute, part.value]))):
            return ""
        return f"Agreement gives the name “{part.name}” a meaning. Renaming, merging or deleting it can change figures."
    return (
        f"Sentence labels that are derived from expressions read the name “{part.name}”. Renaming, merging or "
        "deleting it changes which sentences count as subjective in training and evaluation."
    )


def parts_used(state: State) -> Iterator[tuple[Any, ...]]:
    """The fields of each `Part` that the annotation uses: tuples, as there can be millions to count."""
    kind = state["type"]
    yield kind, None, None, None
    for name, value in state["attributes"].items():
        yield kind, name, None, None
        yield kind, name, value, None
    for name in state["links"]:
        yield kind, None, None, name


def clashes(state: State, old: Part, new: Part) -> bool:
    """Whether merging one attribute into another would leave two different values for one place."""
    held = state["attributes"]
    if state["type"] != old.type or old.attribute not in held or new.attribute not in held:
        return False
    return bool(held[old.attribute] != held[new.attribute])


def carried(state: State, old: Part, new: Part | None, *, old_wins: bool = False) -> State | None:
    """The annotation once `old` has become `new`, or is gone if that is None. Without its type, it is None itself."""
    if state["type"] != old.type:
        return state
    if old.attribute is not None:
        attributes = dict(state["attributes"])
        if old.attribute not in attributes or old.value not in (None, attributes[old.attribute]):
            return state
        value = attributes.pop(old.attribute)
        if new and (old_wins or new.attribute not in attributes):
            attributes[new.attribute] = value if new.value is None else new.value
        return state | {"attributes": attributes}
    if old.slot is not None:
        links = dict(state["links"])
        ids = links.pop(old.slot, [])
        if new and ids:
            held = links.get(new.slot, [])
            links[new.slot] = held + [pk for pk in ids if pk not in held]
        return state | {"links": links}
    return state | {"type": new.type} if new else None


def unlinked(state: State, gone: set[int]) -> State:
    kept = {slot: [pk for pk in ids if pk not in gone] for slot, ids in state["links"].items()}
    return state | {"links": {slot: ids for slot, ids in kept.items() if ids}}
