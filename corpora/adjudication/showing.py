"""A board as the page and REST show it."""

from dataclasses import dataclass
from typing import Any

from corpora.adjudication.alignment import Group
from corpora.adjudication.loading import Sheet
from corpora.adjudication.merging import UNANIMOUS, Case, Ruling
from corpora.records import Draft, text_hash

DIGEST = 16  # the length of a key or a revision


@dataclass(frozen=True)
class Viewing:
    """Without `names`, nothing that is shown tells whose a version is, not even an annotation's id."""

    rule: str = UNANIMOUS
    names: bool = True

    def board(self, sheet: Sheet) -> dict[str, Any]:
        keys = {case.group: key_of(case) for case in sheet.board.cases}
        cases = [self._case(sheet, case, keys) for case in sheet.board.cases]
        in_cases = {case.gold.id for case in sheet.board.cases if case.gold}
        return {
            "document": sheet.document,
            "rule": self.rule,
            "revision": _digest(self.rule, [case["revision"] for case in cases], sheet.board.finishers),
            "finished": sheet.finished,
            "finishers": len(sheet.board.finishers),
            "disputes": len(sheet.board.disputes(self.rule)),
            "cases": cases,
            "other_gold": [_gold(draft) for pk, draft in sheet.board.gold.items() if pk not in in_cases],
        }

    def _case(self, sheet: Sheet, case: Case, keys: dict[Group, str]) -> dict[str, Any]:
        board, group = sheet.board, case.group
        versions = [
            _span(version.drafts[0])
            | {"links": {slot: [target and keys[target] for target in found] for slot, found in version.links.items()}}
            for version in group.versions
        ]
        proposal, gold = board.proposal(case, self.rule), case.gold and (case.gold.id, sheet.revisions[case.gold.id])
        return {
            "key": keys[group],
            "revision": _digest(board.sources(case), group.voters, versions, gold, case.ruling and case.ruling.id),
            "status": board.status(case, self.rule),
            "proposal": proposal and proposal.action,
            "voters": len(group.voters),
            "versions": [
                shown | self._votes([draft.layer for draft in version.drafts])
                for shown, version in zip(versions, group.versions, strict=True)
            ],
            "against": self._votes(group.against),
            "gold": case.gold and _gold(case.gold),
            "decision": case.ruling and self.ruling(case.ruling),
            "lost_links": board.lost_links(case, self.rule),
        }

    def _votes(self, layers: list[str]) -> dict[str, Any]:
        return {"votes": len(layers)} | ({"annotators": sorted(layers)} if self.names else {})

    def ruling(self, ruling: Ruling) -> dict[str, Any]:
        shown = {
            "annotation": ruling.gold,
            "action": ruling.action,
            "rule": ruling.rule or None,
            "by": ruling.by,
            "at": ruling.at,
            "voters": len(ruling.voters),
            "taken": self._votes(ruling.taken),
        }
        sources = [{"annotation": source.annotation, "layer": source.layer} for source in ruling.sources]
        return shown | ({"sources": sources} if self.names else {})


def key_of(case: Case) -> str:
    return _digest(sorted(draft.id for draft in case.group.drafts) or (case.gold and case.gold.id))


def _digest(*parts: object) -> str:
    return text_hash(repr(parts))[:DIGEST]


def _span(draft: Draft) -> dict[str, Any]:
    """The attributes are sorted, since the order in which someone sets them is a habit that could be recognised."""
    return draft.as_span() | {"attributes": dict(sorted(draft.attributes.items())), "fragments": draft.fragments}


def _gold(draft: Draft) -> dict[str, Any]:
    return {"id": draft.id, **_span(draft), "links": draft.links}
