"""The job that scores a trained model on texts that it has not seen."""

from typing import Any

from classifiers import scoring
from classifiers.algorithms.learning import outcomes_of
from classifiers.algorithms.swsd import SenseModel
from classifiers.cases import store_cases
from classifiers.models import ModelVersion
from classifiers.texts import labelled_texts
from classifiers.versions import load
from corpora.reference import Reference
from corpora.selection import Selection
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run


def evaluation_order(version: ModelVersion, **choice: Any) -> Order:
    selection = Selection.named(version.project, **choice)
    return Order(
        evaluate, f"Evaluate {version} on {selection}", {"model": version.pk, "selection": selection.to_data()}
    )


@job_kind("evaluate")
def evaluate(run: Run) -> None:
    version, selection = ModelVersion.objects.get(pk=run.params["model"]), Selection(**run.params["selection"])
    (predictor, seen), reference = load(version), Reference(selection.corpora)
    if isinstance(predictor, SenseModel):
        examples = scoring.sense_examples(run, reference, selection.documents(), seen, predictor.words)
        scores, cases = scoring.scored_senses([predictor.outcome(example) for example in examples])
        notes = scoring.origin_notes(examples)
    else:
        texts = labelled_texts(run, reference, selection.documents(), version.task, until=0.95)
        sheets = map(predictor.sheet, scoring.unseen(texts, seen, reference))
        (scores, cases), notes = scoring.scored_outcomes(predictor, outcomes_of(predictor, sheets)), []
    notes += scoring.left_out_notes(reference)
    if not scores:
        raise Refusal(" ".join([f"{selection} has no {version.task} labels to test {version} on.", *notes]))
    scores |= {
        "seen_in_training": reference.left_out[scoring.SEEN],
        "left_out": dict(+reference.left_out),
        "warnings": notes,
    }
    with run.finishing() as result:
        version.evaluations.create(data=str(selection), scores=scores, cases=store_cases(cases))
        result.update(scores, summary=scoring.score_line(scores), page=["model", version.pk])
