"""An annotation scheme as data: its types, their attributes and their link slots."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from corpora.records import LABEL_TYPES, MAX_LABEL, SENSE, Draft, subjectivity_of
from subjsite.errors import Refusal
from subjsite.wording import listed

MAX_TYPES = 200
MAX_ATTRIBUTES = 100
MAX_CHOICES = 50  # an imported attribute with more values than this is free text
MAX_VALUE = 10_000
OPEN_ENDED = {(SENSE, "key"), (SENSE, "lemma")}  # free text, however few values the first import has
EDITOR_KEYS = "fghjkqr"  # the editor's own letters, which a scheme cannot use
KINDS = ("choice", "flag", "number", "text")
COLOURS = ("#d9480f", "#7048e8", "#1c7ed6", "#2b8a3e", "#c2255c", "#0c8599", "#b08900", "#6b7280")


@dataclass
class Attribute:
    """`kind` is choice (one of `values`), number, flag (true or false) or text (any single value)."""

    name: str
    kind: str = "choice"
    values: list[str] = field(default_factory=list)
    ordered: bool = False
    keys: dict[str, str] = field(default_factory=dict)  # the editor's key for each value

    def accepts(self, value: object) -> bool:
        if self.kind == "choice":
            return value in self.values
        return self.kind in ("text", _kind_of(value))

    def become_text(self) -> None:
        self.kind, self.values, self.keys, self.ordered = "text", [], {}, False


@dataclass
class Slot:
    """A named, ordered list of links to annotations of one type, or of any type."""

    name: str
    target: str = ""
    key: str = ""


@dataclass
class AnnotationType:
    name: str
    colour: str
    key: str = ""
    attributes: list[Attribute] = field(default_factory=list)
    links: list[Slot] = field(default_factory=list)

    def attribute(self, name: str) -> Attribute | None:
        return next((attribute for attribute in self.attributes if attribute.name == name), None)

    def slot(self, name: str) -> Slot | None:
        return next((slot for slot in self.links if slot.name == name), None)


@dataclass
class Scheme:
    types: list[AnnotationType]

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        def nested(kind: dict[str, Any]) -> dict[str, Any]:
            return {
                "attributes": [Attribute(**a) for a in kind["attributes"]],
                "links": [Slot(**s) for s in kind["links"]],
            }

        return cls([AnnotationType(**kind | nested(kind)) for kind in data["types"]])

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    def type(self, name: str) -> AnnotationType | None:
        return next((kind for kind in self.types if kind.name == name), None)

    def add_type(self, name: str) -> AnnotationType:
        self.types.append(AnnotationType(name, COLOURS[len(self.types) % len(COLOURS)]))
        return self.types[-1]

    def check(self, draft: Draft) -> AnnotationType:
        """Refuse whatever the scheme does not have."""
        if not (kind := self.type(draft.type)):
            known = listed((kind.name for kind in self.types), 20)
            raise Refusal(f"The scheme has no type “{draft.type}”. It has: {known}.", field="type")
        for name, value in draft.attributes.items():
            check_value(name, value)
            if not (attribute := kind.attribute(name)):
                raise Refusal(f"{kind.name} has no attribute “{name}”.", field="attributes")
            if not attribute.accepts(value):
                wanted = f"one of: {listed(attribute.values, 20)}" if attribute.values else f"a {attribute.kind}"
                raise Refusal(f"{name} cannot be “{value}”. It must be {wanted}.", field="attributes")
        for name in draft.links:
            if not kind.slot(name):
                raise Refusal(f"{kind.name} has no link “{name}”.", field="links")
        return kind

    def extend(self, usage: "Usage") -> list[str]:
        """Add the types, attributes, values and slots that were used. Returns what was added, in words."""
        added = []
        for type_name, attributes in usage.values.items():
            if not (kind := self.type(type_name)):
                kind = self.add_type(type_name)
                added.append(f"type {type_name}")
            added += filter(None, (_extend(kind, name, list(values)) for name, values in attributes.items()))
        for type_name, name in usage.slots:
            if (kind := self.type(type_name)) and not kind.slot(name):
                kind.links.append(Slot(name))
                added.append(f"link {type_name}.{name}")
        return added


class Usage:
    """What an import's annotations need of the scheme, gathered in bounded memory."""

    def __init__(self) -> None:
        self.values: dict[str, dict[str, dict[Any, None]]] = {}
        self.slots: dict[tuple[str, str], None] = {}

    def note(self, drafts: Iterable[Draft]) -> None:
        for draft in drafts:
            attributes = self.values.setdefault(draft.type, {})
            for name, value in draft.attributes.items():
                seen = attributes.setdefault(name, {})
                if len(seen) <= MAX_CHOICES:
                    seen[value] = None
            for name in draft.links:
                self.slots[draft.type, name] = None
            if len(attributes) > MAX_ATTRIBUTES:
                raise Refusal(f"The type {draft.type} has more than {MAX_ATTRIBUTES} attributes, which is the limit.")
        if len(self.values) > MAX_TYPES:
            raise Refusal(f"The annotations have more than {MAX_TYPES} types, which is the limit.")


def check_value(name: str, value: object) -> None:
    if not isinstance(value, str | int | float) or (isinstance(value, str) and len(value) > MAX_VALUE):
        message = f"The attribute {name} must be a number, true, false or a text of at most {MAX_VALUE:,} characters."
        raise Refusal(message, field="attributes")


def check_imported(kind: str, attributes: dict[str, Any]) -> None:
    """Refuse what no scheme could hold, and give a label's subjectivity its one spelling."""
    if not 0 < len(kind) <= MAX_LABEL:
        raise Refusal(f"A type must be a name of 1 to {MAX_LABEL} characters.")
    for name, value in attributes.items():
        check_value(name, value)
    if kind in LABEL_TYPES and "subjectivity" in attributes:
        attributes["subjectivity"] = subjectivity_of(attributes["subjectivity"])


def _kind_of(value: object) -> str:
    return "flag" if isinstance(value, bool) else "number" if isinstance(value, int | float) else "choice"


def _extend(kind: AnnotationType, name: str, values: list[Any]) -> str | None:
    known = kind.attribute(name)
    attribute = known or Attribute(name, "text" if (kind.name, name) in OPEN_ENDED else _kind_of(values[0]))
    new = [value for value in values if not attribute.accepts(value)]
    disordered = attribute.ordered and bool(new)  # nothing says where in the order a new value belongs
    attribute.ordered &= not disordered
    if any(_kind_of(value) != attribute.kind for value in new) or len(attribute.values) + len(new) > MAX_CHOICES:
        attribute.become_text()
    else:
        attribute.values += new
    if not known:
        kind.attributes.append(attribute)
        return f"attribute {kind.name}.{name}"
    if new:
        gained = "as free text" if attribute.kind == "text" else f"= {listed(new, 4)}"
        return f"{kind.name}.{name} {gained}" + " (so it is no longer ordered)" * disordered
    return None
