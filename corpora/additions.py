"""What a file may add to the work that one layer already has on one document.

Sentence labels and sense tags count one by one. Expressions count as a whole, because what a pass left unmarked is
part of what it says: two passes in one layer would be a pass that nobody made.
"""

import json
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any

from corpora.records import LABEL_TYPES, SENTENCE, Draft, Span, trimmed

OTHER_LABEL = "Labels that were not added, because their layer has another label there"
OTHER_PASS = "Documents whose expressions were not added, because the layer has other work there. Name a new layer"
TAKEN_BACK = "Labels that were not added, because someone has changed or deleted them since"
DANGLING = "Links that were dropped, because their target was not added"

Mark = tuple[Any, ...]


@dataclass
class Held:
    """What the layer has. `former` are states that people have since changed or deleted."""

    drafts: list[Draft] = field(default_factory=list)
    former: list[Draft] = field(default_factory=list)
    finished: bool = False
    text: str = ""  # needed only if there are labels


@dataclass
class Plan:
    new: list[Draft] = field(default_factory=list)
    same: dict[Any, Any] = field(default_factory=dict)  # the held id of each offered draft that is there already
    widened: dict[Any, Draft] = field(default_factory=dict)  # held labels with the attributes that they gain
    finish: bool = False
    refused: Counter[str] = field(default_factory=Counter)

    @property
    def adds(self) -> bool:
        return bool(self.new or self.widened or self.finish)


def plan_addition(held: Held, offered: Sequence[Draft], *, finished: bool) -> Plan:
    """`finished` says that the offered expressions are a whole pass. Nothing that is held is ever changed or lost."""
    if not (held.drafts or held.former or held.finished):
        return Plan(list(offered), finish=finished)
    plan = Plan()
    missing, unmatched = _pair_off(held.drafts, offered, plan)
    former = {_mark(draft) for draft in held.former}
    expressions = [draft for draft in missing if draft.type not in LABEL_TYPES]
    surplus = any(draft.type not in LABEL_TYPES for draft in unmatched)
    closed = held.finished or surplus or any(_mark(draft) in former for draft in expressions)
    # A finished pass also says that what only the layer has is no expression.
    if (expressions and closed) or (finished and surplus):
        plan.refused[OTHER_PASS] = 1
    else:
        plan.new, plan.finish = expressions, finished and not held.finished
    if labels := [draft for draft in missing if draft.type in LABEL_TYPES]:
        _plan_labels(held, labels, former, plan)
    _drop_dangling(plan)
    return plan


def _mark(draft: Draft) -> Mark:
    return draft.type, draft.start, draft.end, json.dumps([draft.fragments, draft.attributes], sort_keys=True)


def _linked_marks(drafts: Sequence[Draft]) -> list[Mark]:
    """Ids differ from file to file, so a link is told by where its target lies."""
    places = {draft.id: (draft.type, draft.start, draft.end) for draft in drafts}
    return [
        (_mark(draft), *((slot, *map(places.get, ids)) for slot, ids in sorted(draft.links.items()) if ids))
        for draft in drafts
    ]


def _pair_off(held: Sequence[Draft], offered: Sequence[Draft], plan: Plan) -> tuple[list[Draft], list[Draft]]:
    """The offered drafts without a held twin, and the reverse. Each is used once, so stacked spans stay stacked."""
    twins = defaultdict(list)
    for mark, draft in zip(reversed(_linked_marks(held)), reversed(held), strict=True):
        twins[mark].append(draft)
    missing = []
    for mark, draft in zip(_linked_marks(offered), offered, strict=True):
        if twins.get(mark):
            plan.same[draft.id] = twins[mark].pop().id
        else:
            missing.append(draft)
    return missing, [draft for rest in twins.values() for draft in rest]


def _plan_labels(held: Held, labels: Iterable[Draft], former: set[Mark], plan: Plan) -> None:
    there = defaultdict(list)
    for draft in held.drafts:
        if draft.type in LABEL_TYPES:
            there[draft.type, trimmed(held.text, draft.start, draft.end)].append(draft)
    sentences = sorted(span for kind, span in there if kind == SENTENCE)
    reach = [0, *accumulate((end for _, end in sentences), max)]

    def overlaps(span: Span) -> bool:
        return reach[bisect_left(sentences, (span[1], 0))] > span[0]

    for label in labels:
        span = trimmed(held.text, label.start, label.end)
        rivals = [plan.widened.get(draft.id, draft) for draft in there.get((label.type, span), ())]
        differs = any(
            r.attributes.get(name, value) != value for r in rivals for name, value in label.attributes.items()
        )
        if differs or (not rivals and label.type == SENTENCE and overlaps(span)):
            plan.refused[OTHER_LABEL] += 1
        elif twin := next((r for r in rivals if label.attributes.keys() <= r.attributes.keys()), None):
            plan.same[label.id] = twin.id
        elif _mark(label) in former:
            plan.refused[TAKEN_BACK] += 1
        elif rivals:
            plan.same[label.id] = rivals[0].id
            plan.widened[rivals[0].id] = replace(rivals[0], attributes=rivals[0].attributes | label.attributes)
        else:
            plan.new.append(label)


def _drop_dangling(plan: Plan) -> None:
    known = {draft.id for draft in plan.new} | plan.same.keys()
    for index, draft in enumerate(plan.new):
        if lost := sum(id not in known for ids in draft.links.values() for id in ids):
            plan.refused[DANGLING] += lost
            links = {slot: kept for slot, ids in draft.links.items() if (kept := [id for id in ids if id in known])}
            plan.new[index] = replace(draft, links=links)
