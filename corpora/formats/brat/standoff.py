"""The lines of one .ann file, as drafts."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from corpora.formats.countings import Quote, fit_to_quotes
from corpora.formats.files import File
from corpora.formats.report import Report, at
from corpora.records import Draft
from subjsite.errors import Refusal

NOTE, BRAT_NOTE = "note", "AnnotatorNotes"
ID = r"[^\s:]+"
OFFSETS = r"[0-9]{1,12} +[0-9]{1,12}"
# What follows an id, by the id's first character.
SHAPES = {
    "T": (rf"(\S+) +({OFFSETS}(?: *; *{OFFSETS})*)(?:\s(.*))?", "a type, a start, an end and the words"),
    "E": (rf"(\S+):({ID})((?:\s+\S+:{ID})*)\s*", "Type:trigger and Role:id pairs"),
    "R": (rf"(\S+) +(\S+):({ID}) +(\S+):({ID})\s*", "a type and two Role:id pairs"),
    "*": (r"(\S+)((?: +\S+)+)\s*", "a type and ids"),
    "A": (r"(\S+) +(\S+)\s*(.*)", "a name, an id and perhaps a value"),
    "M": (r"(\S+) +(\S+)\s*(.*)", "a name and an id"),
    "N": (r"(\S+) +(\S+) +(\S+)\s*(.*)", "a type, an id and Resource:entry"),
    "#": (r"(\S+) +(\S+)\s*(.*)", "a type, an id and the note"),
}
LINE = re.compile(r"\s*(\S+)\s*(.*)")

Line = tuple[int, str, tuple[Any, ...]]  # its number, its id and its fields


def read_standoff(file: File, text: str, report: Report) -> list[Draft]:
    lines = _lines(file, report)
    quotes = [Quote(_span(id, kind, offsets), words, number) for number, id, (kind, offsets, words) in lines["T"]]
    fit_to_quotes(text, quotes, file.name, report)
    sheet = Sheet({quote.draft.id: quote.draft for quote in quotes})
    # Not in the file's order, because a line may name one further down.
    steps: list[tuple[str, Callable[..., None]]] = [("E", sheet.event), ("E", sheet.arguments), ("R", sheet.relation)]
    steps += [("*", sheet.equivalence), ("A", sheet.attribute), ("M", sheet.attribute)]
    steps += [("N", sheet.normalisation), ("#", sheet.note)]
    for letter, step in steps:
        for number, id, fields in lines[letter]:
            sheet.warn = partial(report.warn, place=file.name, line=number)
            with at(file.name, number):
                step(id, *fields)
    return list({draft.id: draft for draft in sheet.drafts.values()}.values())


def _lines(file: File, report: Report) -> dict[str, list[Line]]:
    lines: dict[str, list[Line]] = {letter: [] for letter in SHAPES}
    seen = set()
    for number, line in file.lines(report):
        id, rest = LINE.match(line).groups()  # type: ignore[union-attr]
        with at(file.name, number):
            if id[0] not in SHAPES:
                raise Refusal(f"The line starts with “{id[:40]}”, which is not an id such as T1, E1, R1 or A1.")
            pattern, wanted = SHAPES[id[0]]
            if not (match := re.fullmatch(pattern, rest)):
                raise Refusal(f"After {id[:40]}, expected {wanted}.")
            if id in seen and id[0] in "TER":
                raise Refusal(f"An earlier line has the id {id} too.")
        seen.add(id)
        lines[id[0]].append((number, id, match.groups()))
    return lines


def _span(id: str, kind: str, offsets: str) -> Draft:
    first, *fragments = [(int(start), int(end)) for start, end in map(str.split, offsets.split(";"))]
    return Draft(kind, *first, fragments=fragments, id=id)


class Sheet:
    """Each method takes the id and the fields of one kind of line."""

    warn: Callable[[str], None]

    def __init__(self, drafts: dict[str, Draft]) -> None:
        self.drafts = drafts
        self.triggers: set[str] = set()
        self.relations: dict[str, tuple[Draft, str]] = {}  # where each starts, and its type

    def event(self, id: str, kind: str, trigger: str, _: str) -> None:
        """An event is its trigger's span. Further events with that trigger are stacked on it."""
        draft = self._draft(trigger)
        if trigger in self.triggers:
            draft = Draft(kind, draft.start, draft.end, fragments=draft.fragments, id=id)
        self.triggers.add(trigger)
        draft.type, self.drafts[id] = kind, draft

    def arguments(self, id: str, _kind: str, _trigger: str, pairs: str) -> None:
        """brat numbers a repeated role: Theme, Theme2."""
        arguments = [pair.rsplit(":", 1) for pair in pairs.split()]
        roles = {role for role, _ in arguments}
        for role, target in arguments:
            self._link(id, plain if (plain := role.rstrip("0123456789")) in roles else role, target)

    def relation(self, id: str, kind: str, first_role: str, source: str, second_role: str, target: str) -> None:
        if (first_role, second_role) == ("Arg2", "Arg1"):
            source, target = target, source
        elif (first_role, second_role) != ("Arg1", "Arg2"):
            self.warn(f"Relations that became a link from their {first_role} to their {second_role}")
        self._link(source, kind, target)
        self.relations[id] = self._draft(source), kind

    def equivalence(self, _: str, kind: str, members: str) -> None:
        first, *others = members.split()
        for other in others:
            self._link(other, kind, first)
        self.warn("Equivalences that became links from each member to the first")

    def attribute(self, _: str, name: str, target: str, value: str) -> None:
        self._set(target, name, value.strip() or True)

    def normalisation(self, _: str, name: str, target: str, entry: str, words: str) -> None:
        self._set(target, name, entry)
        if words.strip():
            self._set(target, f"{name}-name", words.strip())

    def note(self, _: str, name: str, target: str, words: str) -> None:
        if target in self.drafts or target in self.relations:
            self._set(target, NOTE if name == BRAT_NOTE else name, words.strip())
        else:
            self.warn("Notes that were skipped, because they are about no span, event or relation")

    def _draft(self, id: str) -> Draft:
        if id not in self.drafts:
            raise Refusal(f"The line names {id[:40]}, which is no span or event of this file.")
        return self.drafts[id]

    def _link(self, source: str, slot: str, target: str) -> None:
        self._draft(source).links.setdefault(slot, []).append(self._draft(target).id)

    def _set(self, target: str, name: str, value: str | bool) -> None:
        if target in self.relations:
            draft, kind = self.relations[target]
            name = f"{kind}-{name}"
            self.warn("Notes and attributes of relations that were put on the span where the relation starts")
        else:
            draft = self._draft(target)
        if draft.attributes.setdefault(name, value) != value:
            draft.attributes[name] = f"{draft.attributes[name]}, {value}"
            self.warn("Further values of one attribute that were joined to the first with a comma")
