"""One document's cases: what the annotators marked, what was ruled, and what gold has as a result."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

from corpora.adjudication.alignment import Comparer, Group, Version, align, counterparts
from corpora.records import GOLD, LABEL_TYPES, Draft

UNANIMOUS, MAJORITY = RULES = ("unanimous", "majority")
TAKE, EDIT, REJECT, KEEP = ACTIONS = ("take", "edit", "reject", "keep")
OPEN, CHANGED, AGREED, DECIDED = "open", "changed", "agreed", "decided"


class Source(NamedTuple):
    """An annotator's span that a ruling was about, and how often it had been edited by then."""

    annotation: int
    layer: str
    edits: int


@dataclass(slots=True)
class Ruling:
    """`taken` names the layers whose version was used. `links` are that version's, to annotators' spans."""

    action: str
    rule: str
    sources: list[Source]
    voters: list[str]
    taken: list[str]
    links: dict[str, list[Any]]
    gold: Any = None
    id: int | None = None
    by: str | None = None
    at: datetime | None = None


class Choice(NamedTuple):
    """An edit changes the version, or without one the span in gold."""

    action: str
    version: Version | None = None
    changes: Mapping[str, Any] = {}


@dataclass(slots=True, eq=False)
class Case:
    group: Group
    gold: Draft | None = None
    ruling: Ruling | None = None

    @property
    def is_label(self) -> bool:
        draft = self.group.drafts[0] if self.group.drafts else self.gold
        return draft is not None and draft.type in LABEL_TYPES


def vote(group: Group, rule: str) -> Choice | None:
    """What all the voters want, or under `majority` more than half of them. None for a dispute."""
    needed = len(group.voters) if rule == UNANIMOUS else len(group.voters) // 2 + 1
    if len(group.versions[0].drafts) >= needed:
        return Choice(TAKE, group.versions[0])
    return Choice(REJECT) if len(group.voters) - len(group.drafts) >= needed else None


@dataclass
class Board:
    """`drafts` are gold's and the annotators', with ids that differ. `rulings` come newest first.

    `finished` names the layers that completed the document's expressions, and `edits` counts the edits by draft id.
    """

    text: str
    drafts: Sequence[Draft]
    finished: Collection[str]
    rulings: Sequence[Ruling] = ()
    edits: Mapping[Any, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        finishers = [layer for layer in self.finished if layer != GOLD]
        # One annotator's expressions are the reference as they stand, and completed gold would shut out the second's.
        self.finishers = sorted(finishers) if len(finishers) > 1 else []
        self.gold = {draft.id: draft for draft in self.drafts if draft.layer == GOLD}
        groups = align(self.text, (draft for draft in self.drafts if draft.layer != GOLD), self.finishers)
        self.cases = [Case(group) for group in groups]
        self.case_of = {draft.id: case for case in self.cases for draft in case.group.drafts}
        self._attach_gold(self._attach_rulings())

    def _attach_rulings(self) -> dict[Any, Ruling]:
        """Returns, by their span in gold, the rulings that no group is left for."""
        strays: dict[Any, Ruling] = {}
        for ruling in self.rulings:
            sources = sorted(ruling.sources, key=lambda source: source.layer not in ruling.taken)
            cases = (self.case_of.get(source.annotation) for source in sources)
            if case := next((case for case in cases if case and not case.ruling), None):
                case.ruling, case.gold = ruling, self.gold.get(ruling.gold)
            elif ruling.gold in self.gold:
                strays.setdefault(ruling.gold, ruling)
        return strays

    def _attach_gold(self, strays: dict[Any, Ruling]) -> None:
        """Find the cases that gold has a span for already, so that none is added twice."""
        claimed = {case.gold.id for case in self.cases if case.gold}
        if not (free := {pk: draft for pk, draft in self.gold.items() if pk not in claimed}):
            return
        empty = {case.group: case for case in self.cases if not case.gold}
        for group, draft in counterparts(self.text, list(empty), list(free.values())).items():
            case = empty[group]
            case.gold, case.ruling = free.pop(draft.id), case.ruling or strays.get(draft.id)
        self.cases += [Case(Group([]), free[pk], ruling) for pk, ruling in strays.items() if pk in free]

    def sources(self, case: Case) -> list[Source]:
        return sorted(Source(draft.id, draft.layer, self.edits.get(draft.id, 0)) for draft in case.group.drafts)

    def proposal(self, case: Case, rule: str) -> Choice | None:
        """What a merge would do with a case. Gold's own spans stand, and so does completed gold's lack of one."""
        if case.ruling:
            return None if self._stands(case, case.ruling) else self._confirmation(case, case.ruling, rule)
        if case.gold:
            return self._addition(case, case.gold, rule) if case.is_label else Choice(KEEP)
        choice = vote(case.group, rule)
        closed = GOLD in self.finished and not case.is_label
        return None if closed and choice and choice.action == TAKE else choice

    def _addition(self, case: Case, gold: Draft, rule: str) -> Choice | None:
        """Gold's label settles only the attributes that it has. A vote adds the others, and overrules none."""
        if all(draft.attributes.keys() <= gold.attributes.keys() for draft in case.group.drafts):
            return Choice(KEEP)
        if (choice := vote(case.group, rule)) and choice.version:
            return Choice(TAKE, choice.version, {"attributes": choice.version.drafts[0].attributes | gold.attributes})
        return choice and Choice(KEEP)

    def _stands(self, case: Case, ruling: Ruling) -> bool:
        return ruling.sources == self.sources(case) and ruling.voters == case.group.voters

    def _confirmation(self, case: Case, ruling: Ruling, rule: str) -> Choice | None:
        """The annotators' work has changed since the ruling. Nobody need look again if they agree on its result."""
        choice = vote(case.group, rule) if case.group.drafts else None
        if not (choice and choice.version and case.gold):
            return choice if choice == Choice(REJECT) and not case.gold else None
        agreed, content = choice.version.drafts[0], Comparer(self.text).content
        before, now = (
            {slot: [self.case_of.get(pk) for pk in ids] for slot, ids in links.items()}
            for links in (ruling.links, agreed.links)
        )
        (place, values), (gold_place, gold_values) = content(agreed), content(case.gold)
        held = values <= gold_values if case.is_label else values == gold_values
        return Choice(KEEP) if place == gold_place and held and before == now else None

    def status(self, case: Case, rule: str) -> str:
        if case.ruling and self._stands(case, case.ruling):
            return DECIDED
        return AGREED if self.proposal(case, rule) else CHANGED if case.ruling else OPEN

    def disputes(self, rule: str) -> list[Case]:
        return [case for case in self.cases if self.status(case, rule) in (OPEN, CHANGED)]

    def outstanding(self) -> list[Case]:
        """What completing gold as it is would pass over: the disputes, and the agreed expressions that it lacks."""
        lacking = [case for case, choice in self.proposals(UNANIMOUS).items() if choice.version and not case.is_label]
        return self.disputes(UNANIMOUS) + lacking

    def proposals(self, rule: str) -> dict[Case, Choice]:
        return {case: choice for case in self.cases if (choice := self.proposal(case, rule))}

    def settle(self, case: Case, choice: Choice, rule: str = "") -> Ruling:
        """Rule on a case. A span that is new to gold has no id yet: give it one, and then call `carry_links`."""
        taken, links = (case.ruling.taken, case.ruling.links) if case.ruling else ([], {})
        others = {}
        if choice.action == REJECT:
            case.gold, taken, links = None, [], {}
        elif choice.version:
            model = choice.version.drafts[0]
            taken, links = sorted(draft.layer for draft in choice.version.drafts), model.links
            pk = case.gold and case.gold.id
            if case.gold and case.is_label:
                others = {name: value for name, value in case.gold.attributes.items() if name not in model.attributes}
            case.gold = Draft(model.type, model.start, model.end, model.attributes, model.fragments, {}, GOLD, pk)
        if case.gold and choice.changes:
            case.gold = replace(case.gold, **choice.changes)
        if case.gold and others:
            case.gold = replace(case.gold, attributes=others | case.gold.attributes)
        case.ruling = Ruling(choice.action, rule, self.sources(case), case.group.voters, taken, links)
        return case.ruling

    def carry_links(self, settled: Mapping[Case, Choice]) -> Iterator[Case]:
        """Link gold's spans as the versions that were taken are linked. Yields the cases whose links changed.

        An earlier span gains only links to the cases that were just settled, so what a curator did to it stays.
        """
        for case in self.cases:
            if not (case.gold and case.ruling and case.ruling.links):
                continue
            links, anew = dict(case.gold.links), case in settled and settled[case].version is not None
            for slot, ids in case.ruling.links.items():
                there = links.get(slot, [])
                targets = [(target, target.gold.id) for pk in ids if (target := self.case_of.get(pk)) and target.gold]
                wanted = [pk for target, pk in targets if anew or target in settled or pk in there]
                if not set(wanted) <= set(there):
                    links[slot] = wanted + [pk for pk in there if pk not in wanted]
            if links != case.gold.links:
                case.gold = replace(case.gold, links=links)
                yield case

    def lost_links(self, case: Case, rule: str) -> list[str]:
        """A slot's name for each link of the chosen version whose target was rejected, or is in no case."""
        if case.ruling:
            links = case.ruling.links if case.gold else {}
        else:
            choice = self.proposal(case, rule)
            links = choice.version.drafts[0].links if choice and choice.version else {}
        return [slot for slot, ids in links.items() for pk in ids if self._left_out(self.case_of.get(pk), rule)]

    def _left_out(self, case: Case | None, rule: str) -> bool:
        return not case or (not case.gold and (bool(case.ruling) or self.proposal(case, rule) == Choice(REJECT)))
