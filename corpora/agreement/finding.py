"""The figures for finding spans, for any group of raters."""

from typing import Any

import numpy as np

from corpora.agreement.measures.arrays import Ints, distinct, occurring
from corpora.agreement.measures.pairing import Outcomes
from corpora.agreement.measures.span_scores import NO_SPANS, span_scores
from corpora.agreement.measures.unitizing import Disagreement, disagreement, unitizing_alpha
from corpora.agreement.work import Work
from subjsite.tables import Figure, undefined
from subjsite.wording import counted

NOT_SHARED = "No document was finished by two of these people."


class Finding:
    def __init__(self, work: Work) -> None:
        self.work, spans = work, work.spans
        self.lengths = np.array([len(text.text) for text in work.texts], dtype=int)
        self.between_people = work.outcomes.among(work.people)
        whole = np.stack([spans.document, spans.rater, spans.type, spans.start, spans.end], axis=1)
        parts = [(*whole[row, :3], *part) for row, parts in spans.fragmented() for part in parts]
        units = np.vstack([whole[spans.fragments == 0], np.array(parts, dtype=int).reshape(-1, 5)])
        groups = units[:, 1] * len(work.types) + units[:, 2]
        order = np.argsort(groups, kind="stable")
        bounds = np.searchsorted(groups[order], np.arange(1, len(work.raters) * len(work.types)))
        self.units = np.split(units[order][:, [0, 3, 4]], bounds)  # (document, start, end), by rater and then type

    def team(self) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """The figures for all types together, and for each."""
        work, outcomes = self.work, self.between_people
        taking_part = work.finishes.rater[np.isin(work.finishes.document, work.shared)]
        people = occurring(taking_part[taking_part < work.people])
        common = work.finishes.shared_by(people) if people else work.shared
        by_type = self._disagreements(people, common)
        reason = f"No document was finished by all {len(people)} people. See the pairs." if people else NOT_SHARED

        def figures(own: Outcomes, categories: list[Disagreement]) -> dict[str, Any]:
            alpha = unitizing_alpha(categories) if len(common) else undefined(reason)
            return {**self._scores(own, work.shared), "unitizing_alpha": alpha, "unitizing_documents": len(common)}

        types = [
            {"type": work.types[code], **figures(outcomes.where(outcomes.type == code), [by_type[code]])}
            for code in occurring(outcomes.type)
        ]
        return figures(outcomes, by_type), types

    def pair(self, first: int, second: int) -> dict[str, Any]:
        documents = self.work.finishes.shared_by([first, second])
        alpha: Figure = undefined(NOT_SHARED)
        if len(documents):
            alpha = unitizing_alpha(self._disagreements([first, second], documents))
        return {
            **self._scores(self.work.outcomes.of(first, second), documents, (first, second)),
            "unitizing_alpha": alpha,
        }

    def against_rest(self, person: int) -> dict[str, Any]:
        documents = np.intersect1d(self.work.shared, self.work.finishes.shared_by([person]))
        return self._scores(self.between_people.of(person), documents)

    def notes(self) -> list[str]:
        left_out = [f"{counted(count, 'span')} {reason}" for reason, count in self.work.left_out().items()]
        return [
            "Two people's spans count only in documents that both finished, and meet only spans of their own type. "
            "Stacked spans each count.",
            "F1 pairs spans one to one. agr is the share of one person's spans that overlap any of the other's. "
            "Neither allows for chance. A team's F1 pools its pairs, and its agr is the mean of all directions.",
            "Unitizing α counts characters, over the documents that everyone in its row finished, laid end to end. "
            "It allows no overlap within one person's spans of a type, so those are joined first.",
            *([f"Left out: {'; '.join(left_out)}."] if left_out else []),
        ]

    def _scores(self, outcomes: Outcomes, documents: Ints, pair: tuple[int, int] | None = None) -> dict[str, Any]:
        reason = NO_SPANS if len(documents) else NOT_SHARED
        return {"documents": distinct(documents), **span_scores(outcomes, pair=pair, reason=reason)}

    def _disagreements(self, raters: list[int], documents: Ints) -> list[Disagreement]:
        """For each type of the scheme, on these documents laid end to end."""
        lengths = np.zeros_like(self.lengths)
        lengths[documents] = self.lengths[documents]
        offsets, types = lengths.cumsum() - lengths, len(self.work.types)

        def placed(rater: int, code: int) -> Ints:
            units = self.units[rater * types + code]
            return (units[:, 1:] + offsets[units[:, :1]]).compress(lengths[units[:, 0]] > 0, axis=0)

        codes = range(types if raters else 0)
        return [disagreement([placed(rater, code) for rater in raters], int(lengths.sum())) for code in codes]
