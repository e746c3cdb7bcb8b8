"""A model's results, which are its scores from training and each of its evaluations, as tables."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from classifiers.algorithms.scores import INTERVALS, UNDECIDED
from classifiers.algorithms.tasks import LABELS_OF, SPANS
from classifiers.cases import ScoredCase, cases_of
from classifiers.experiments.tabling import figure, precision_recall_f_of
from classifiers.models import Evaluation, ModelVersion
from classifiers.reports.span_tables import SPAN_INTERVALS, span_tables
from corpora.records import SENSE
from subjsite.errors import Refusal
from subjsite.tables import Cell, Table
from subjsite.wording import counted

TRAINING = 0  # in place of an evaluation's id, for the scores that training gave
NOT_KEPT = "These scores were stored without their cases. Train or evaluate the model again to get them."


class Result:
    def __init__(self, version: ModelVersion, evaluation: Evaluation | None = None) -> None:
        self.version, self.stored = version, evaluation or version
        self.id = evaluation.pk if evaluation else TRAINING
        self.scores: dict[str, Any] = self.stored.scores or {}
        self.notes: list[str] = self.scores.get("warnings", []) if evaluation else version.notes
        self.labels = LABELS_OF[version.task]
        self.cross_validated = not evaluation and (version.task == SENSE or "folds" in self.scores)

    def __str__(self) -> str:
        how = "Evaluated" if self.id else "Cross-validated by document" if self.cross_validated else "Scored"
        return f"{how} on {self.stored.data}"

    @cached_property
    def cases(self) -> list[ScoredCase]:
        return cases_of(self.stored)

    def cases_where(self, truth: str = "", answer: str = "") -> list[ScoredCase]:
        """Those of a row, a column or a cell of the confusion matrix. With neither, the errors."""
        if not self.stored.cases:
            raise Refusal(NOT_KEPT)
        if not truth and not answer:
            return [case for case in self.cases if case.truth != case.answer]
        return [case for case in self.cases if truth in ("", case.truth) and answer in ("", case.answer)]

    def tables(self) -> Iterator[Table]:
        if self.version.task == SPANS:
            yield from span_tables(str(self.version), str(self), self.scores, self.notes, self._count)
            return
        yield self._summary()
        yield self._confusion()
        yield self._classes("labels", "Scores by label", self.scores)
        if plain := self.scores.get("without_senses"):
            yield self._classes("labels-without-swsd", "Scores by label, without SWSD", plain)
        if words := self.scores.get("words"):
            rows = [
                [Cell(own["word"]), Cell(own["instances"]), Cell(own["subjective"])]
                + [figure(own[key], own["instances"]) for key in ("accuracy", "baseline")]
                for own in words
            ]
            yield Table("words", "By word", ["Word", "Cases", "Of them subjective", "Accuracy", "Baseline"], rows)

    def _summary(self) -> Table:
        scores, size = self.scores, self.scores["instances"]
        rows = [
            [
                *map(Cell, (name, size, own["documents"])),
                figure(own["accuracy"], size, interval=own["accuracy_interval"]),
                figure(scores["baseline"], size),
                figure(own["macro_f1"], size),
            ]
            for name, own in ((str(self.version), scores), ("Without SWSD", scores.get("without_senses")))
            if own
        ]
        whose = "each word's" if self.version.task == SENSE else "the"
        notes = [f"The baseline answers {whose} commonest label among these cases."]
        if folds := scores.get("folds"):
            notes.append(
                f"Each case was answered by a model trained without its document, in {counted(folds, 'fold')}."
            )
        if undecided := scores["undecided"]:
            notes.append(
                f"It left {counted(undecided, 'case')} undecided. Those count as errors in accuracy and recall."
            )
        headings = ["Model", "Cases", "Documents", "Accuracy", "Baseline", "Macro-F1"]
        return Table("scores", str(self), headings, rows, notes=(*notes, *self.notes))

    def _count(self, count: int, **cases: str) -> Cell:
        return Cell(count, cases if count and self.stored.cases else None)

    def _confusion(self) -> Table:
        answers, rows = [*self.labels, *[UNDECIDED] * bool(self.scores["undecided"])], []
        for truth in self.labels:
            own = self.scores["classes"][truth]
            cells = [self._count(own["answers"][answer], truth=truth, answer=answer) for answer in answers]
            rows.append([Cell(truth), *cells, self._count(own["support"], truth=truth)])
        headings = ["True label", *(f"Answered {a}" if a != UNDECIDED else "Undecided" for a in answers), "All"]
        return Table("confusion", "Confusion matrix", headings, rows)

    def _classes(self, name: str, title: str, scores: dict[str, Any]) -> Table:
        classes = scores["classes"]
        rows = [[Cell(x), *precision_recall_f_of(classes[x], x, intervals=True)] for x in self.labels]
        return Table(name, title, ["Label", "Precision", "Recall", "F1"], rows)


def intervals_of(version: ModelVersion) -> str:
    return SPAN_INTERVALS if version.task == SPANS else INTERVALS


def results_of(version: ModelVersion) -> list[Result]:
    """The newest first."""
    results = [*(Result(version, evaluation) for evaluation in version.evaluations.all()), Result(version)]
    return [result for result in results if result.scores]


def result_of(version: ModelVersion, evaluation: int | None = None, *, field: str = "evaluation") -> Result:
    """Without an evaluation's id, the newest."""
    for result in results_of(version):
        if evaluation in (None, result.id):
            return result
    if evaluation:
        raise Refusal(f"{version} has no evaluation {evaluation}.", field=field)
    raise Refusal(f"{version} has no scores from training. Evaluate it on labelled documents.", field=field)


def feature_table(version: ModelVersion) -> Table:
    rows = [[Cell(own["name"]), Cell(own["label"]), figure(own["weight"], 0)] for own in version.features]
    notes = ("They are those of the model that was trained on all the documents. Compare weights only within a model.",)
    return Table("features", "Most telling features", ["Feature", "Speaks for", "Weight"], rows, 2, notes)


def report_of(version: ModelVersion, evaluation: int | None = None) -> list[Table]:
    """One result's tables, then the features. Each title says what it is about, for a file that stands alone."""
    result = result_of(version, evaluation)
    tables = list(result.tables())
    for table in tables[1:]:
        table.title = f"{result}: {table.title}"
    tables += [feature_table(version)] if version.features else []
    for table in tables:
        table.title = f"{version}. {table.title}"
    return tables
