"""Lining up several annotators' spans, so that each group holds their versions of one thing."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from corpora.agreement.measures.matching import match_spans
from corpora.records import LABEL_TYPES, Draft, Span, trimmed

Place = tuple[str, tuple[Span, ...]]  # a type, and the parts of the text
Content = tuple[Place, frozenset[tuple[str, Any]]]
Pairs = list[tuple[int, int]]
Matcher = Callable[[Sequence[Draft], Sequence[Draft]], Pairs]


@dataclass(slots=True)
class Version:
    """Drafts with the same extent, attributes and links. A link's target is None if it is in no group."""

    drafts: list[Draft]
    links: dict[str, list["Group | None"]]


@dataclass(slots=True, eq=False)
class Group:
    """At most one draft from each layer. A voter without one voted against."""

    drafts: list[Draft]
    voters: list[str] = field(default_factory=list)
    versions: list[Version] = field(default_factory=list)

    @property
    def against(self) -> list[str]:
        present = {draft.layer for draft in self.drafts}
        return [voter for voter in self.voters if voter not in present]


class Comparer:
    """Says which of one text's drafts are alike."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._contents: dict[int, Content] = {}
        self.matchers: list[Matcher] = [_same(self.content), _same(self.place), _overlapping]

    def content(self, draft: Draft) -> Content:
        """All but the links. White space at the ends of a label makes no difference, as in the reference."""
        if not (content := self._contents.get(id(draft))):
            span = (draft.start, draft.end)
            span = trimmed(self.text, *span) if draft.type in LABEL_TYPES else span
            parts = tuple(sorted([span, *((a, b) for a, b in draft.fragments)])) if draft.fragments else (span,)
            content = self._contents[id(draft)] = ((draft.type, parts), frozenset(draft.attributes.items()))
        return content

    def place(self, draft: Draft) -> Place:
        return self.content(draft)[0]


def align(text: str, drafts: Iterable[Draft], finished: Collection[str]) -> list[Group]:
    """Group the drafts of several layers, in reading order.

    Expressions count only in the `finished` layers, which all vote on each. A sentence label or a sense tag is voted
    on by the layers that have one in the same place. Identical drafts are grouped first, so that a stacked span finds
    its twin. These groups are then joined, the largest first: by content, by extent, and last by overlap.
    """
    comparer = Comparer(text)
    counted = [draft for draft in drafts if draft.layer in finished or draft.type in LABEL_TYPES]
    groups = []
    for nearby in _neighbourhoods(_identical(counted, comparer), comparer):
        for matcher in comparer.matchers:
            nearby = _joined(nearby, matcher) if len(nearby) > 1 else nearby
        groups += nearby
    labellers, finishers = defaultdict(set), sorted(finished)
    for draft in counted:
        if draft.type in LABEL_TYPES:
            labellers[comparer.place(draft)].add(draft.layer)
    for group in groups:
        first = group.drafts[0]
        group.voters = sorted(labellers[comparer.place(first)]) if first.type in LABEL_TYPES else finishers
    groups.sort(key=lambda group: min(map(_order, set(map(comparer.content, group.drafts)))))
    _find_versions(groups, comparer)
    return groups


def counterparts(text: str, groups: Sequence[Group], drafts: Sequence[Draft]) -> dict[Group, Draft]:
    """Match a further layer's drafts one to one with the groups, without giving it a vote."""
    found: dict[Group, Draft] = {}
    for matcher in Comparer(text).matchers:
        for rank in range(max((len(group.versions) for group in groups), default=0)):
            free = [group for group in groups if rank < len(group.versions) and group not in found]
            pairs = matcher([group.versions[rank].drafts[0] for group in free], drafts) if drafts else []
            found |= {free[group]: drafts[draft] for group, draft in pairs}
            taken = {draft for _, draft in pairs}
            drafts = [draft for index, draft in enumerate(drafts) if index not in taken]
    return found


def _order(content: Content) -> tuple[Any, ...]:
    """Reading order. It owes nothing to the layer, so it cannot give a hidden name away."""
    (kind, parts), attributes = content
    return parts, kind, sorted([(name, str(value)) for name, value in attributes])


def _same(key: Callable[[Draft], Hashable]) -> Matcher:
    def match(first: Sequence[Draft], second: Sequence[Draft]) -> Pairs:
        waiting = defaultdict(list)
        for index, draft in enumerate(first):
            waiting[key(draft)].append(index)
        return [(twins.pop(0), index) for index, draft in enumerate(second) if (twins := waiting.get(key(draft)))]

    return match


def _overlapping(first: Sequence[Draft], second: Sequence[Draft]) -> Pairs:
    """Labels of sentences that merely overlap are about different things."""
    return [(a, b) for a, b in match_spans(first, second) if first[a].type not in LABEL_TYPES]


def _identical(drafts: list[Draft], comparer: Comparer) -> list[Group]:
    """Where a layer has several copies of a span, its first copy goes with the others' first, and so on."""
    by_id = {(draft.layer, draft.id): draft for draft in drafts}

    def likeness(draft: Draft) -> Hashable:
        if not (draft.links and any(draft.links.values())):
            return comparer.content(draft)
        targets = (
            (slot, tuple((target := by_id.get((draft.layer, pk))) and comparer.content(target) for pk in ids))
            for slot, ids in draft.links.items()
            if ids
        )
        return comparer.content(draft), frozenset(targets)

    stacks: dict[Hashable, dict[str, list[Draft]]] = defaultdict(dict)
    for draft in drafts:
        stacks[likeness(draft)].setdefault(draft.layer, []).append(draft)
    ranks: dict[str, dict[int, int]] = {}
    groups = []
    for layers in stacks.values():
        for layer, copies in layers.items():
            if len(copies) > 1:
                if layer not in ranks:
                    ranks[layer] = _ranks([draft for draft in drafts if draft.layer == layer], comparer)
                copies.sort(key=lambda draft: ranks[draft.layer][id(draft)])
        height = max(map(len, layers.values()))
        groups += [Group([copies[n] for copies in layers.values() if n < len(copies)]) for n in range(height)]
    return groups


def _ranks(layer: list[Draft], comparer: Comparer) -> dict[int, int]:
    """An order of one layer's drafts that depends on their content and links, and not on when they were made.

    This is colour refinement: copies are told apart by the ranks of what links to them and what they link to. Where
    that leaves linked copies tied, one is put first, and the difference spreads along the links.
    """
    position = {draft.id: index for index, draft in enumerate(layer)}
    edges: list[list[tuple[int, str, int, int]]] = [[] for _ in layer]
    for source, draft in enumerate(layer):
        for slot, ids in draft.links.items():
            for step, target in enumerate(position[pk] for pk in ids if pk in position):
                edges[source].append((1, slot, step, target))
                edges[target].append((0, slot, step, source))
    ranks = _ranked([_order(comparer.content(draft)) for draft in layer])
    while True:
        around = [sorted((way, slot, step, ranks[other]) for way, slot, step, other in own) for own in edges]
        refined = _ranked([(rank, -len(seen), seen) for rank, seen in zip(ranks, around, strict=True)])
        if refined == ranks:
            sizes = Counter(ranks)
            tied = [(rank, index) for index, rank in enumerate(ranks) if sizes[rank] > 1 and edges[index]]
            if not tied:
                return {id(draft): rank for draft, rank in zip(layer, ranks, strict=True)}
            refined[min(tied)[1]] -= 1
            refined = _ranked([(rank, lowered) for rank, lowered in zip(ranks, refined, strict=True)])
        ranks = refined


def _ranked(keys: list[Any]) -> list[int]:
    """For each key, the number of smaller ones."""
    ranks, order = [0] * len(keys), sorted(range(len(keys)), key=keys.__getitem__)
    for place in range(1, len(order)):
        this, last = order[place], order[place - 1]
        ranks[this] = ranks[last] if keys[this] == keys[last] else place
    return ranks


def _neighbourhoods(groups: list[Group], comparer: Comparer) -> Iterator[list[Group]]:
    """Runs of groups of one type that touch. No match can reach out of one."""
    run: list[Group] = []
    last_kind, reach = "", 0
    for group in sorted(groups, key=lambda group: comparer.place(group.drafts[0])):
        kind, parts = comparer.place(group.drafts[0])
        if run and (kind != last_kind or parts[0][0] > reach):
            yield run
            run, reach = [], 0
        run.append(group)
        last_kind, reach = kind, max(reach, *(end for _, end in parts))
    if run:
        yield run


def _joined(groups: list[Group], matcher: Matcher) -> list[Group]:
    by_layers = defaultdict(list)
    for group in groups:
        by_layers[frozenset(draft.layer for draft in group.drafts)].append(group)
    joined: list[Group] = []
    for layers in sorted(by_layers, key=lambda layers: (-len(layers), sorted(layers))):
        guests = by_layers[layers]
        hosts = [group for group in joined if layers.isdisjoint(draft.layer for draft in group.drafts)]
        pairs = matcher([host.drafts[0] for host in hosts], [guest.drafts[0] for guest in guests]) if hosts else []
        for host, guest in pairs:
            hosts[host].drafts += guests[guest].drafts
        housed = {guest for _, guest in pairs}
        joined += [guest for index, guest in enumerate(guests) if index not in housed]
    return joined


def _find_versions(groups: list[Group], comparer: Comparer) -> None:
    """Two links agree if their targets are in one group, even a disputed one."""
    home = {(draft.layer, draft.id): index for index, group in enumerate(groups) for draft in group.drafts}

    def targets_of(draft: Draft) -> tuple[tuple[str, tuple[int, ...]], ...]:
        slots = sorted(draft.links.items())
        return tuple((slot, tuple(home.get((draft.layer, pk), -1) for pk in ids)) for slot, ids in slots if ids)

    for group in groups:
        alike = defaultdict(list)
        for draft in group.drafts:
            alike[comparer.content(draft), targets_of(draft) if draft.links else ()].append(draft)
        found = list(alike.items())
        if len(found) > 1:
            found.sort(key=lambda item: (-len(item[1]), _order(item[0][0]), item[0][1]))
        group.versions = [
            Version(drafts, {slot: [groups[n] if n >= 0 else None for n in targets] for slot, targets in slots})
            for (_, slots), drafts in found
        ]
