"""What MPQA's annotations mean, whether they come in its own files or in GATE's XML."""

import re
from collections.abc import Iterable

from corpora.formats.report import Report
from corpora.records import SENTENCE, Draft

AUTOMATIC_TYPES = ("split", "inside")
AUTOMATIC = "GATE_{} spans, which GATE adds to every sentence by itself, that were skipped"
EMPTY_VALUES = "Attributes with an empty value that were dropped"
UNRESOLVED = "Links to an id that their document does not define, or defines twice, which were kept as attributes"
LINK_TARGETS = {
    "nested-source": "agent",
    "attitude-link": "attitude",
    "target-link": "target",
    "target-speech-link": "target-speech",
    "targetFrame-link": "targetFrame",
    "sTarget-link": "sTarget",
    "eTarget-link": "eTarget",
    "newETarget-link": "eTarget",
}


def tidied(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The attributes that have a value."""
    attributes = {name: stripped for name, value in pairs if (stripped := value.strip())}
    if reasons := attributes.get("insubstantial"):  # a set, which annotators typed in any order, case and spacing
        attributes["insubstantial"] = ",".join(sorted(re.findall(r"[^\s,]+", reasons.lower())))
    return attributes


def is_boundary(kind: str, attributes: Iterable[str]) -> bool:
    """Whether this is a sentence without a label. MPQA 3.0 gives each sentence the writer as its source."""
    return kind == SENTENCE and set(attributes) <= {"nested-source", "comment"}


class Bearers:
    """One layer's annotations, in the order of the text, by their attribute `id`."""

    def __init__(self, drafts: Iterable[Draft]) -> None:
        self._spellings: dict[tuple[str, str], dict[str, list[Draft]]] = {}
        for draft in drafts:
            if name := draft.attributes.get("id"):
                self._spellings.setdefault((draft.type, name.lower()), {}).setdefault(name, []).append(draft)

    def of(self, kind: str, ids: str) -> list[Draft]:
        """The annotations that a list of ids means, or none if any id names no one annotation."""
        found = []
        for name in filter(None, map(str.strip, ids.split(","))):
            spellings = self._spellings.get((kind, name.lower()), {})
            drafts = next(iter(spellings.values())) if len(spellings) == 1 else spellings.get(name, [])
            # Agents that share an id are mentions of one source, so the first will do.
            if not drafts or (len(drafts) > 1 and kind != "agent"):
                return []
            found.append(drafts[0])
        return found


def resolve_links(drafts: list[Draft], document: str, report: Report) -> None:
    """Sort and number one layer's annotations, and turn their lists of MPQA's ids into links."""
    drafts.sort(key=lambda draft: (draft.start, draft.end))
    for index, draft in enumerate(drafts):
        draft.id = index
    bearers = Bearers(drafts)
    for draft in drafts:
        for slot in [name for name in draft.attributes if name in LINK_TARGETS]:
            ids = draft.attributes[slot]
            if linked := bearers.of(LINK_TARGETS[slot], ids):
                draft.links[slot] = [target.id for target in linked]
                del draft.attributes[slot]
            elif ids != "none":
                report.warn(UNRESOLVED, document)
