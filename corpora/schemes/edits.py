"""Edits to a scheme, made in place. After a refusal the scheme may be half edited, and must not be stored."""

import re
from dataclasses import replace
from typing import Any

from corpora.scheme import (
    EDITOR_KEYS,
    KINDS,
    MAX_ATTRIBUTES,
    MAX_CHOICES,
    MAX_TYPES,
    AnnotationType,
    Attribute,
    Scheme,
    Slot,
)
from corpora.schemes.parts import PROTECTED, Part
from subjsite.errors import Refusal

LIMITS = {"type": MAX_TYPES, "attribute": MAX_ATTRIBUTES, "value": MAX_CHOICES, "slot": MAX_ATTRIBUTES}
SETTINGS = {"type": ["key", "colour"], "attribute": ["ordered", "values"], "value": ["key"], "slot": ["key", "target"]}


def add(scheme: Scheme, part: Part, **settings: Any) -> None:
    """An attribute also takes its `kind`, and its first `values`."""
    _check_free(scheme, part)
    if len(part.siblings(scheme)) >= LIMITS[part.level]:
        raise Refusal(f"There is room for {LIMITS[part.level]} {part.level}s at most.")
    above: Any = part.parent.within(scheme) if part.parent else scheme
    if part.level == "type":
        scheme.add_type(part.name)
    elif part.level == "slot":
        above.links.append(Slot(part.name))
    elif part.level == "attribute":
        if (kind := settings.pop("kind", "choice")) not in KINDS:
            raise Refusal(f"The kind must be one of: {', '.join(KINDS)}.", field="kind")
        above.attributes.append(Attribute(part.name, kind))
        for value in settings.pop("values", ()):
            add(scheme, replace(part, value=value))
    elif reason := why_no_values(scheme, replace(part, value=None)):
        raise Refusal(reason, field="values")
    else:
        above.values.append(part.name)
    configure(scheme, part, **settings)


def why_no_values(scheme: Scheme, attribute: Part) -> str:
    """The reason why no value can be added to this attribute, if there is one."""
    if (kind := attribute.within(scheme).kind) != "choice":
        return f"Only a choice has a list of values, and {attribute.name} is a {kind}."
    return f"Models are trained on the two values of {attribute}, so it takes no more." * (attribute in PROTECTED)


def configure(scheme: Scheme, part: Part, **settings: Any) -> None:
    """Change what no annotation stores: keys, colours, the order of values and what a slot may point to."""
    found = part.within(scheme)
    for name, value in settings.items():
        if name not in SETTINGS[part.level]:
            raise Refusal(f"“{name}” cannot be set for this {part.level}.", field=name)
        _check_setting(scheme, part, name, value)
        if part.level == "value":
            found.keys = {choice: key for choice, key in (found.keys | {part.value: value}).items() if key}
        else:
            setattr(found, name, value)


def rename(scheme: Scheme, part: Part, name: str) -> None:
    found = _editable(scheme, part)
    _check_free(scheme, part.named(name), advice="Merge the two instead, or choose another name.")
    if part.level == "value":
        found.values = [name if value == part.value else value for value in found.values]
        found.keys = {name if value == part.value else value: key for value, key in found.keys.items()}
    else:
        found.name = name
    if part.level == "type":
        _retarget(scheme, part.name, name)


def merge(scheme: Scheme, part: Part, into: str) -> None:
    """The other part keeps its name and keys, and widens until it allows all that either allowed."""
    if into == part.name or into not in part.siblings(scheme):
        raise Refusal(f"Choose another {part.level} beside {part.name} to merge it into.", field="into")
    source, target = _editable(scheme, part), _editable(scheme, part.named(into))
    if part.level == "type":
        _retarget(scheme, part.name, into)
        _absorb_type(target, source)
    elif part.level == "attribute":
        _absorb_attribute(target, source)
    elif part.level == "slot":
        _absorb_slot(target, source)
    delete(scheme, part)


def delete(scheme: Scheme, part: Part) -> None:
    found = _editable(scheme, part)
    if part.level == "type":
        scheme.types.remove(found)
        _retarget(scheme, part.name, "")
    elif part.level == "value":
        found.values.remove(part.value)
        found.keys.pop(part.value, None)
    else:
        kind = Part(part.type).within(scheme)
        (kind.links if part.level == "slot" else kind.attributes).remove(found)


def _editable(scheme: Scheme, part: Part) -> Any:
    if part in PROTECTED:
        raise Refusal(f"Training and evaluation rely on {part}, so it cannot be renamed, merged or deleted.")
    return part.within(scheme)


def _check_free(scheme: Scheme, part: Part, advice: str = "Choose another name.") -> None:
    if part.name in part.siblings(scheme):
        raise Refusal(f"The scheme already has the {part.level} “{part}”. {advice}", field="name")


def _check_setting(scheme: Scheme, part: Part, name: str, value: Any) -> None:
    if name == "key" and value:
        _check_key(scheme, part, value)
    if name == "colour" and not re.fullmatch("#[0-9a-fA-F]{6}", value):
        raise Refusal("A colour is written like #1c7ed6.", field=name)
    if name == "target" and value and not scheme.type(value):
        raise Refusal(f"The scheme has no type “{value}” to link to.", field=name)
    if name == "ordered" and value and part.within(scheme).kind != "choice":
        raise Refusal("Only a choice can be ordered.", field=name)
    if name == "values" and sorted(value) != sorted(part.within(scheme).values):
        raise Refusal("To reorder the values, list each of them once. They may have changed meanwhile.", field=name)


def _check_key(scheme: Scheme, part: Part, key: str) -> None:
    if not re.fullmatch("[a-z0-9]", key):
        raise Refusal("A key is one character, a to z or 0 to 9.", field="key")
    if key in EDITOR_KEYS:
        raise Refusal(f"The editor uses {', '.join(EDITOR_KEYS)} itself. Choose another key.", field="key")
    if (holder := keys_beside(scheme, part).get(key, part)) != part:
        raise Refusal(f"The key {key} already stands for {holder}.", field="key")


def keys_beside(scheme: Scheme, part: Part) -> dict[str, Part]:
    """The keys that this part's key must differ from. Types share one set; a type's values and slots share another."""
    if part.level == "type":
        return {kind.key: Part(kind.name) for kind in scheme.types}
    kind = Part(part.type).within(scheme)
    values = {key: Part(kind.name, a.name, value) for a in kind.attributes for value, key in a.keys.items()}
    return values | {slot.key: Part(kind.name, slot=slot.name) for slot in kind.links}


def _retarget(scheme: Scheme, old: str, new: str) -> None:
    for kind in scheme.types:
        for slot in kind.links:
            if slot.target == old:
                slot.target = new


def _absorb_type(target: AnnotationType, source: AnnotationType) -> None:
    """What comes over loses its keys, which may mean something else in the target."""
    for attribute in source.attributes:
        if twin := target.attribute(attribute.name):
            _absorb_attribute(twin, attribute)
        else:
            target.attributes.append(replace(attribute, keys={}))
    for slot in source.links:
        if other := target.slot(slot.name):
            _absorb_slot(other, slot)
        else:
            target.links.append(replace(slot, key=""))


def _absorb_attribute(target: Attribute, source: Attribute) -> None:
    target.values += [value for value in source.values if value not in target.values]
    if target.kind != source.kind or len(target.values) > MAX_CHOICES:
        target.become_text()


def _absorb_slot(target: Slot, source: Slot) -> None:
    if target.target != source.target:
        target.target = ""
