"""Every figure for a corpus, as the one JSON object that the page, REST and the command all show."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from corpora.agreement.finding import Finding
from corpora.agreement.labelling import Labelling, labelling_of
from corpora.agreement.measures.arrays import distinct, occurring
from corpora.agreement.measures.comparisons import NOTHING_SHARED, Comparisons
from corpora.agreement.measures.krippendorff import krippendorff_alpha
from corpora.agreement.measures.labels import MAX_PAIRED, busiest, confusions, pair_figures, team_figures
from corpora.agreement.measures.observed import observed_agreement
from corpora.agreement.measures.pairing import Outcomes
from corpora.agreement.measures.scales import INTERVAL, NOMINAL
from corpora.agreement.measures.span_scores import span_scores
from corpora.agreement.questions import IMPLIED, Question
from corpora.agreement.timeline import Period, labels_during, moment, periods_of, spans_during, times_of
from corpora.agreement.work import Work
from subjsite.errors import Refusal
from subjsite.tables import undefined
from subjsite.wording import counted, listed

WORST = 10
NO_SENTENCES = "The finished documents have no sentences yet. Analyse the corpus to find them."
Data = dict[str, Any]


class Reporter:
    """`then` is the work as it stood when each document was finished, and `guidelines` the times of their versions."""

    def __init__(self, work: Work, then: Work, guidelines: Sequence[float]) -> None:
        self.work, self.then, self.guidelines = work, then, guidelines
        active = np.append(work.marks.rater, work.finishes.rater)
        self.people = busiest(active[active < work.people])
        self.references = [rater for rater in occurring(active) if rater >= work.people]
        self.everyone = [work.raters[rater].name for rater in occurring(active) if rater < work.people]

    def report(self, questions: list[Question], chosen: Question | None, level: str, order: Sequence[str]) -> Data:
        labels = self._labels(chosen, level, order) if chosen else None
        nothing = undefined(f"{NOTHING_SHARED} The annotators have given no labels that could be compared.")
        team: Data = labels["team"] if labels else {"items": 0, "observed": nothing, "krippendorff_alpha": nothing}
        crowd = f"Pairs are listed for the {MAX_PAIRED} people with most work. The team's figures count everyone."
        return {
            "attribute": chosen and chosen.name,
            "level": labels and labels["level"],
            "items": team["items"],
            "annotators": labels["annotators"] if labels else len(self.everyone),
            "observed": team["observed"]["value"],
            "krippendorff_alpha": team["krippendorff_alpha"]["value"],
            "undefined": team["krippendorff_alpha"]["reason"],
            "people": self.everyone,
            "labels": labels,
            "spans": self._spans() if self._has_spans() else None,
            "breakdown": [labels.pop("summary") if labels and q is chosen else self._summary(q) for q in questions],
            "guidelines": [moment(time) for time in self.guidelines],
            "warnings": [crowd] if len(self.everyone) > MAX_PAIRED else [],
        }

    def _has_spans(self) -> bool:
        return bool((self.work.spans.rater < self.work.people).any() or self.work.left_out())

    def _labels(self, question: Question, level: str, order: Sequence[str]) -> Data:
        work = self.work
        labelling = labelling_of(work, question, level, order)
        comparisons, between = labelling.comparisons, labelling.comparisons.among(work.people)
        scale, labels, team = comparisons.scale, comparisons.labels, team_figures(between)
        answering = occurring(labels.rater[labels.value >= 0])
        if question.source in IMPLIED and len(work.shared) and not len(work.sentences.document):
            answering = occurring(work.finishes.rater)
            team |= {name: undefined(NO_SENTENCES) for name, figure in team.items() if isinstance(figure, dict)}
        people, references = ([r for r in raters if r in answering] for raters in (self.people, self.references))

        def pair(first: int, second: int) -> Data:
            own = comparisons.of(first, second)
            return {**pair_figures(own), "confusions": confusions(own)}

        return {
            "attribute": question.name,
            "title": question.title,
            "level": scale.level,
            "values": scale.values,
            "positions": scale.placed(),
            "annotators": sum(rater < work.people for rater in answering),
            "notes": labelling.notes + self._scale_notes(labelling, order),
            "team": team,
            "summary": self._summary(question, between, team),
            "confusions": confusions(between, sided=False),
            **self._by_rater(people, references, pair, lambda person: pair_figures(between.of(person))),
            "worst_documents": self._worst(between),
            "timeline": self._label_timeline(labelling, question, level, order),
        }

    def _scale_notes(self, labelling: Labelling, order: Sequence[str]) -> list[str]:
        scale, value = labelling.comparisons.scale, labelling.comparisons.labels.value
        notes, placed = [], scale.placed()
        if placed and scale.level == INTERVAL:
            notes.append(f"The values lie at: {listed((f'{name} = {at:g}' for name, at in placed.items()), 12)}.")
        elif placed and scale.level != NOMINAL:
            notes.append(f"The order is: {listed(placed, 12)}.")
        used = {scale.values[code] for code in occurring(value[value >= 0])}
        if order and (unused := [f"“{name}”" for name in placed if name not in used]):
            notes.append(f"No one used {listed(unused)}, which still takes a place in the order.")
        return notes

    def _summary(self, question: Question, between: Comparisons | None = None, team: Data | None = None) -> Data:
        if between is None:
            between = labelling_of(self.work, question).comparisons.among(self.work.people)
        team = team or {"observed": observed_agreement(between), "krippendorff_alpha": krippendorff_alpha(between)}
        known = {"attribute": question.name, "title": question.title, "level": between.scale.level}
        return {**known, "items": between.items, **{name: team[name] for name in ("observed", "krippendorff_alpha")}}

    def _spans(self) -> Data:
        finding, finished = Finding(self.work), set(self.work.finishes.rater.tolist())
        people, references = ([r for r in raters if r in finished] for raters in (self.people, self.references))
        team, types = finding.team()
        unit, periods = periods_of(self.work.finishes.at[self.work.finishes.rater < self.work.people], self.guidelines)
        during = zip(periods, spans_during(self.then, periods), strict=True)
        points = [_point(p, documents=distinct(own.document), **span_scores(own)) for p, own in during if len(own)]
        return {
            "notes": finding.notes(),
            "team": team,
            "types": types,
            **self._by_rater(people, references, finding.pair, finding.against_rest),
            "worst_documents": self._worst(finding.between_people),
            "timeline": {"unit": unit, "periods": points, "notes": []},
        }

    def _by_rater(
        self, people: list[int], references: list[int], pair: Callable[[int, int], Data], rest: Callable[[int], Data]
    ) -> Data:
        names = [rater.name for rater in self.work.raters]
        pairs = [
            (second in references, {"first": names[first], "second": names[second], **pair(first, second)})
            for first, second in combinations(people + references, 2)
        ]
        return {
            "pairs": [figures for with_reference, figures in pairs if not with_reference],
            "references": [figures for with_reference, figures in pairs if with_reference],
            "rest": [{"first": names[person], **rest(person)} for person in people if len(people) > 2],
        }

    def _worst(self, rows: Comparisons | Outcomes) -> list[Data]:
        compared = np.bincount(rows.document)
        differing = np.bincount(rows.document[rows.differ], minlength=len(compared))
        return [
            {"id": text.id, "name": text.name, "comparisons": int(compared[i]), "disagreements": int(differing[i])}
            for i in np.lexsort((compared, -differing))[:WORST].tolist()
            for text in [self.work.texts[i]]
            if differing[i]
        ]

    def _label_timeline(self, now: Labelling, question: Question, level: str, order: Sequence[str]) -> Data:
        try:
            then = now if self.then is self.work else labelling_of(self.then, question, level, order)
        except Refusal as refusal:
            return {"unit": "day", "periods": [], "notes": [f"Earlier work had other values. {refusal}"]}
        times = times_of(then.comparisons.among(self.work.people), then.dates)
        unit, periods = periods_of(times, self.guidelines)
        during = zip(periods, labels_during(self.then, then, periods), strict=True)
        points = [_point(period, **team_figures(own)) for period, own in during]
        undated = counted(int(np.isnan(times).sum()), "comparison")
        note = f"Left out: {undated} without a date. Labels get one when their document is finished in the editor."
        return {"unit": unit, "periods": points, "notes": [note] if np.isnan(times).any() else []}


def _point(period: Period, **figures: Any) -> Data:
    return {"since": moment(period.since), "until": moment(period.until), **figures}
