"""The job that draws a model's learning curve, and the curve as a table and a chart."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from classifiers import scoring
from classifiers.algorithms.curves import FOLDS, Counts, gain_between, steps_of, verdict
from classifiers.algorithms.learning import Learner, Sheet
from classifiers.algorithms.scores import INTERVALS
from classifiers.algorithms.tasks import SPANS
from classifiers.cases import ScoredCase
from classifiers.experiments.tabling import figure
from classifiers.fitting import check_enough, kept_from_scores
from classifiers.leakage import texts_behind
from classifiers.models import Curve, ModelVersion
from classifiers.texts import labelled_texts
from classifiers.training import training_selection, without_held_out
from classifiers.versions import FINETUNED, learner_class, load, version_named
from corpora.records import SENSE
from corpora.reference import Reference
from corpora.selection import Selection
from subjsite.charts import shortened, svg_of
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.tables import Cell, Table
from subjsite.wording import counted

METHOD = (
    f"Every row answers the same held-out documents, in up to {FOLDS} folds, and counts what a fold learned from on "
    f"average. {INTERVALS} They do not allow for the luck of which documents were learned from."
)
SPAN_MEASURE = "The share right is the expressions found, over all expressions and all spans that touch none."


def why_no_curve(version: ModelVersion) -> str:
    """Empty if it can have one."""
    if version.method == FINETUNED:
        return "A learning curve trains a model many times, which takes too long for a fine-tuned one."
    if version.task == SENSE:
        return "Learning curves are for the labels of sentences and expressions, and not for sense tags."
    if not learner_class(version.task, version.method).needs_labels:
        return f"The method {version.method} learns from no labels, so more would not change it."
    return ""


def curve_order(version: ModelVersion, **choice: Any) -> Order:
    if reason := why_no_curve(version):
        raise Refusal(reason)
    selection = training_selection(version.project, **choice)
    params = {"model": version.pk, "selection": selection.to_data()}
    return Order(draw_curve, f"Draw the learning curve of {version} on {selection}", params)


@job_kind("learning-curve")
def draw_curve(run: Run) -> None:
    version, selection = ModelVersion.objects.get(pk=run.params["model"]), Selection(**run.params["selection"])
    reference, trained = Reference(selection.corpora), load(version).predictor
    assert isinstance(trained, Learner)
    learner = type(trained)(trained.resources, seed=version.seed)  # the loaded one is shared, and must not change
    learner.restore(trained.learned())
    sheets = list(_sheets(run, version, learner, reference, selection))
    check = partial(check_enough, task=version.task, reference=reference)
    check(sheets)
    keys, points, counts = {sheet.text.document: sheet.text.key for sheet in sheets}, [], []
    for step in steps_of(learner, sheets, check, lambda done: run.progress(0.4 + 0.6 * done, "Training on shares")):
        scores, cases = scoring.scored_outcomes(learner, step.outcomes)
        if not scores or len(own := _by_text(cases, keys)) < 2:
            break
        point = {"score": scores["accuracy"], "interval": scores["accuracy_interval"], "cases": scores["instances"]}
        points.append({"documents": step.documents, "labels": step.labels, **point})
        counts.append(own)
    notes = scoring.left_out_notes(reference)
    if len(points) < 2:
        documents = counted(len(sheets), "labelled document")
        cause = f"With {documents}, too few labels are left once some are held out and the rest are halved."
        raise Refusal(" ".join([cause, "Label more documents first.", *notes]))
    measure, gain = "share right" if version.task == SPANS else "accuracy", gain_between(counts[1], counts[0])
    drawn = {"data": str(selection), "measure": measure, "points": points[::-1], "gain": gain._asdict(), "notes": notes}
    drawn["summary"] = verdict(gain, measure, points[1]["labels"], points[0]["labels"])
    with run.finishing() as result:
        Curve.objects.update_or_create(model=version, defaults=drawn)
        result.update(drawn, warnings=drawn["notes"], page=["curve", version.pk])


def _sheets(
    run: Run, version: ModelVersion, learner: Learner, reference: Reference, selection: Selection
) -> Iterator[Sheet]:
    project, senses = version.project, version.parameters.get("swsd")
    tagged = load(version_named(project, senses)).seen if senses else frozenset()
    seeded = texts_behind(list(project.lexicons.filter(name__in=version.parameters["lexicons"])))
    for text in labelled_texts(run, reference, without_held_out(selection, reference), version.task, until=0.4):
        yield kept_from_scores(learner.sheet(text), tagged, seeded, reference)


def _by_text(cases: Sequence[ScoredCase], keys: dict[int, str]) -> Counts:
    marks = defaultdict(list)
    for case in cases:
        marks[keys[case.document]].append(case.truth == case.answer)
    return {key: (sum(own), len(own)) for key, own in marks.items()}


def curve_of(version: ModelVersion) -> Curve:
    if not (curve := Curve.objects.filter(model=version).first()):
        raise Refusal(why_no_curve(version) or f"{version} has no learning curve yet. A curator can draw one.")
    return curve


def curve_table(curve: Curve) -> Table:
    rows = [
        [*map(Cell, (p["labels"], p["documents"], p["cases"])), figure(p["score"], p["cases"], interval=p["interval"])]
        for p in curve.points
    ]
    headings = ["Labels learned from", "Documents", "Held-out cases", curve.measure.capitalize()]
    return Table("curve", str(curve), headings, rows, notes=(METHOD, *[SPAN_MEASURE] * (curve.model.task == SPANS)))


def curve_svg(curve: Curve) -> bytes:
    def draw(axes: Any) -> None:
        labels, scores, intervals = ([point[key] for point in curve.points] for key in ("labels", "score", "interval"))
        axes.fill_between(labels, *zip(*intervals, strict=True), color="#4f97bd", alpha=0.2, linewidth=0)
        axes.plot(labels, scores, "o-", color="#4f97bd")
        axes.set(xlabel="Labels learned from", ylabel=f"{curve.measure.capitalize()}, with its 95% interval")
        axes.set(title=f"{shortened(str(curve.model), 30)} on {shortened(curve.data, 40)}", xlim=(0, None))

    return svg_of(draw)
