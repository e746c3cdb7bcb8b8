"""Two models side by side, on the cases that both were scored on."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

from classifiers.algorithms.scores import Tally
from classifiers.algorithms.significance import mcnemar
from classifiers.algorithms.tasks import NO_SPAN, SPANS
from classifiers.cases import ScoredCase
from classifiers.experiments.tabling import figure, p_value, precision_recall_f_of
from classifiers.models import ModelVersion
from classifiers.reports.results import Result, result_of, results_of
from classifiers.reports.span_tables import f1_table
from classifiers.versions import version_named
from corpora.models import Document
from corpora.records import SENSE
from subjsite.accounts.models import Project
from subjsite.database import batched
from subjsite.errors import Refusal
from subjsite.tables import Cell, Table
from subjsite.wording import counted

FIRST, SECOND, BOTH, NEITHER = RIGHT = ("first", "second", "both", "neither")
LEVEL = 0.05


class Pair(NamedTuple):
    document: int
    start: int
    end: int
    truth: str
    first: str
    second: str

    @property
    def right(self) -> str:
        return ((NEITHER, SECOND), (FIRST, BOTH))[self.first == self.truth][self.second == self.truth]


class Comparison:
    case, measure, better = "shared case", "accuracy", "is more accurate"

    def __init__(self, first: Result, second: Result) -> None:
        self.first, self.second = self.results = first, second
        self._places = own, other = self._by_place(first), self._by_place(second)
        shared = [(case, other[place]) for place, case in own.items() if place in other]
        self.pairs = [Pair(*a[:3], a.truth, a.answer, b.answer) for a, b in shared if a.truth == b.truth]
        self.relabelled = len(shared) - len(self.pairs)
        self.names = [str(result.version) for result in self.results]

    def _by_place(self, result: Result) -> dict[tuple[Any, ...], ScoredCase]:
        return {case[:3]: case for case in result.cases}

    def pairs_where(self, right: str = "") -> list[Pair]:
        """By who is right. Without that, the cases that the two answer differently."""
        return [pair for pair in self.pairs if (pair.right == right if right else pair.first != pair.second)]

    @cached_property
    def _right(self) -> Counter[str]:
        return Counter(pair.right for pair in self.pairs)

    @cached_property
    def _test(self) -> Any:
        return mcnemar([p.first == p.truth for p in self.pairs], [p.second == p.truth for p in self.pairs])

    @cached_property
    def _tallies(self) -> list[Tally]:
        keys: dict[int, str] = {}  # copies of a text are one document, as in each model's own intervals
        for ids in batched({pair.document for pair in self.pairs}, 10_000):
            keys.update(Document.objects.filter(pk__in=ids).values_list("pk", "text_hash"))
        tallies = [Tally(self.first.labels), Tally(self.first.labels)]
        for document, _, _, truth, *answers in self.pairs:
            for tally, answer in zip(tallies, answers, strict=True):
                tally.add(keys.get(document, document), truth, answer)
        return tallies

    def summary(self) -> str:
        cases, lead = counted(len(self.pairs), self.case), self._right[FIRST] - self._right[SECOND]
        if (p := self._test.p) is None:
            return f"Of {cases}, the two are right on exactly the same ones."
        test = f"McNemar's test, p {'< 0.001' if p < 0.001 else f'= {p:.3f}'}"
        if p >= LEVEL:
            return f"On {cases}, the difference in {self.measure} could be chance ({test})."
        better, worse = self.names if lead > 0 else reversed(self.names)
        return f"On {cases}, {better} {self.better} than {worse}, by {abs(lead) / len(self.pairs):.3f} ({test})."

    def warnings(self) -> list[str]:
        notes = [
            f"Left out, cases that only {name} was scored on: {extra:,}."
            for name, places in zip(self.names, self._places, strict=True)
            if (extra := len(places) - len(self.pairs) - self.relabelled)
        ]
        if self.relabelled:
            notes.append(f"Left out, cases whose true label differs between the two scorings: {self.relabelled:,}.")
        if self.first.cross_validated and self.second.cross_validated and not self._same_folds():
            notes.append(
                "Their folds differ, because their documents or seeds do. No case was answered by a model that had "
                "seen it, but part of the difference may come from what each was trained on."
            )
        if any(result.scores["undecided"] for result in self.results):
            notes.append("An undecided case counts as an error. For a model that abstains, look at precision too.")
        return notes

    def _same_folds(self) -> bool:
        """A sense model's folds are drawn word by word, and the others' over the scored documents."""
        width = 3 if self.first.version.task == SENSE else 1
        own, other = ({place[:width] for place in places} for places in self._places)
        return own == other and self.first.version.seed == self.second.version.seed

    def tables(self) -> Iterator[Table]:
        size, title = len(self.pairs), " and ".join(self.names)
        scores = dict(enumerate(tally.scores() for tally in self._tallies))
        rows = [
            [
                *map(Cell, (name, size)),
                figure(scores[side]["accuracy"], size, interval=scores[side]["accuracy_interval"]),
                self._baseline(),
                figure(scores[side]["macro_f1"], size),
            ]
            for side, name in enumerate(self.names)
        ]
        sources = [f"{result.version}: {result}." for result in self.results]
        headings = ["Model", "Cases", "Accuracy", "Baseline", "Macro-F1"]
        yield Table("scores", f"{title}, on the cases that they share", headings, rows, 1, (*sources, *self.warnings()))
        yield self._who_is_right()
        rows = [
            [Cell(label), Cell(name), *precision_recall_f_of(scores[side]["classes"][label], label, intervals=True)]
            for label in self.first.labels
            for side, name in enumerate(self.names)
        ]
        yield Table("labels", "Scores by label", ["Label", "Model", "Precision", "Recall", "F1"], rows, 2)

    def _who_is_right(self) -> Table:
        counts = [Cell(count := self._right[who], {"right": who} if count else None) for who in RIGHT]
        headings = ["Test", *(f"Only {name} right" for name in self.names), "Both right", "Neither", "p"]
        caution = "It is two-sided, and takes cases for independent, which those of one document are not quite."
        return Table("test", "Who is right", headings, [[Cell("McNemar"), *counts, p_value(self._test)]], 1, (caution,))

    def _baseline(self) -> Cell:
        size = len(self.pairs)
        if self.first.version.task != SENSE:
            return figure(self._tallies[0].majority(), size)
        whole = (result.scores["baseline"] for result in self.results if result.scores["instances"] == size)
        return figure(next(whole, None), size, "the baseline by word, where each model has cases that the other lacks.")

    def as_data(self) -> dict[str, Any]:
        sides = {
            side: {"model": str(result.version), "evaluation": result.id, "accuracy": tally.accuracy()}
            for side, result, tally in zip((FIRST, SECOND), self.results, self._tallies, strict=True)
        }
        return sides | {
            "summary": self.summary(),
            "instances": len(self.pairs),
            "right": {who: self._right[who] for who in RIGHT},
            "p": self._test.p,
            "warnings": self.warnings(),
            "tables": [table.to_data() for table in self.tables()],
        }


class SpanComparison(Comparison):
    """Only the reference expressions can be paired, so the test is one of recall."""

    case, measure, better = "shared expression", "recall", "finds more"

    def _by_place(self, result: Result) -> dict[tuple[Any, ...], ScoredCase]:
        return {case[:4]: case for case in result.cases if case.truth != NO_SPAN}

    def summary(self) -> str:
        return f"{super().summary()} That leaves out the spans that they propose wrongly, which F1 counts."

    def tables(self) -> Iterator[Table]:
        sides = {str(result.version): result.scores["classes"] for result in self.results}
        sources = [f"{r.version}: {r}, {counted(r.scores['documents'], 'document')}." for r in self.results]
        yield f1_table(f"{' and '.join(self.names)}, each on its own documents", sides, (*sources, *self.warnings()))
        yield self._who_is_right()


def compare(
    project: Project, first: str, second: str, first_evaluation: int | None = None, second_evaluation: int | None = None
) -> Comparison:
    """The models are NAME or NAME@VERSION. Unless their results are named, those that share most cases are taken."""
    one, other = version_named(project, first, field=FIRST), version_named(project, second, field=SECOND)
    if one == other:
        raise Refusal(f"Both are {one}. Choose two models, or two versions such as NAME@1 and NAME@2.", field=SECOND)
    if one.task != other.task:
        raise Refusal(f"{one} has the task {one.task} and {other} the task {other.task}, so they share no cases.")
    choices = product(_results(one, first_evaluation, FIRST), _results(other, second_evaluation, SECOND))
    kind = SpanComparison if one.task == SPANS else Comparison
    best = max((kind(*results) for results in choices), key=lambda comparison: len(comparison.pairs))
    if not best.pairs:
        raise Refusal(
            f"{one} and {other} were not scored on any of the same cases with the same labels. "
            "Evaluate both on the same labelled documents, which neither was trained on."
        )
    return best


def _results(version: ModelVersion, evaluation: int | None, side: str) -> list[Result]:
    named = evaluation is not None
    results = [result_of(version, evaluation, field=f"{side}_evaluation")] if named else results_of(version)
    if not (kept := [result for result in results if result.stored.cases]):
        cause = "'s scores were stored without their cases" if results else " has no scores"
        raise Refusal(f"{version}{cause}. Evaluate it on labelled documents first.", field=side)
    return kept
