"""The scores of a model that finds expressions, as tables."""

from collections.abc import Callable, Iterator, Sequence

from classifiers.algorithms.spans.scores import ATTRIBUTES, MEASURES
from classifiers.algorithms.tasks import NO_SPAN, SPAN_TYPES
from classifiers.experiments.tabling import figure
from subjsite.tables import Cell, Data, Table
from subjsite.wording import counted

OVERLAP = MEASURES[0]
MEANINGS = (
    "By overlap, a span counts if it shares a word with one of its type on the other side. Proportional counts only "
    "the share of its words that do, so very long spans and fragments lose there. Exact needs the same words."
)
SPAN_INTERVALS = "Ranges are 95% intervals: from resampled documents, except that those of accuracy are Wilson's."
BASELINE = "The baseline proposes every stretch of the lexicon's clues as both types."
CASES = (
    "A case is a reference expression, or a proposed span that touches none. Implicit and empty expressions do not "
    "count, and those of one type on the same words count once."
)
NONE_MARKED, NONE_PROPOSED = "recall, where none is marked.", "precision, where none was proposed."


def f1_table(title: str, sides: dict[str, Data], notes: Sequence[str]) -> Table:
    """`sides` has the scores by type of each model."""
    rows = [
        [Cell(kind), Cell(name), *(_f1(own[kind] if m == OVERLAP else own[kind][m], own[kind]) for m in MEASURES)]
        for kind in SPAN_TYPES
        for name, own in sides.items()
    ]
    headings = ["Type", "Model", "Overlap F1", "Proportional F1", "Exact F1"]
    return Table("scores", title, headings, rows, 2, (MEANINGS, *notes))


def span_tables(
    name: str, title: str, scores: Data, notes: Sequence[str], count: Callable[..., Cell]
) -> Iterator[Table]:
    """`count` makes a cell that leads to the cases with a `truth` and an `answer`."""
    classes = scores["classes"]
    basis = f"The scores rest on {counted(scores['documents'], 'document')}"
    if folds := scores.get("folds"):
        basis += f", each answered by a model trained without it, in {counted(folds, 'fold')}"
    sides = {name: classes, "Baseline": {kind: own["baseline"] for kind, own in classes.items()}}
    yield f1_table(title, sides, (f"{basis}.", BASELINE, *notes))
    rows = [
        [
            Cell(kind),
            count(own["support"], truth=kind),
            count(own["support"] - own["missed"], truth=kind, answer=kind),
            count(own["missed"], truth=kind, answer=NO_SPAN),
            Cell(own["answered"]),
            count(own["spurious"], truth=NO_SPAN, answer=kind),
        ]
        for kind, own in classes.items()
    ]
    right = (
        f"It got {scores['accuracy']:.3f} of {counted(scores['instances'], 'case')} right, which is its accuracy. "
        f"The baseline got {scores['baseline']:.3f} of its own."
    )
    headings = ["Type", "Expressions", "Found", "Missed", "Proposed", "Touching none"]
    yield Table("confusion", "Found and missed", headings, rows, notes=(CASES, right))
    rows = [
        [Cell(kind), Cell(measure), *_precision_recall(own if measure == OVERLAP else own[measure], own)]
        for kind, own in classes.items()
        for measure in MEASURES
    ]
    yield Table("labels", "Precision and recall", ["Type", "Measure", "Precision", "Recall"], rows, 2)
    if rows := list(_attribute_rows(classes)):
        note = "On the expressions that it found and that have a value. The baseline answers their commonest."
        headings = ["Type", "Attribute", "Expressions", "Accuracy", "Baseline"]
        yield Table("attributes", "Polarity and intensity", headings, rows, 2, (note,))


def _f1(figures: Data, counts: Data) -> Cell:
    return figure(figures["f1"], counts["support"], "F1, where none is marked or proposed.", figures["f1_interval"])


def _precision_recall(figures: Data, counts: Data) -> list[Cell]:
    return [
        figure(figures["precision"], counts["answered"], NONE_PROPOSED, figures["precision_interval"]),
        figure(figures["recall"], counts["support"], NONE_MARKED, figures["recall_interval"]),
    ]


def _attribute_rows(classes: Data) -> Iterator[list[Cell]]:
    for kind, scores in classes.items():
        for attribute in ATTRIBUTES:
            if own := scores[attribute]:
                accuracy = figure(own["accuracy"], size := own["instances"], interval=own["accuracy_interval"])
                yield [Cell(kind), Cell(attribute), Cell(size), accuracy, figure(own["baseline"], size)]
