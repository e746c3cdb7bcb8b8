"""The job that scores a trained model on texts that it has not seen."""

from typing import Any

from django.db.models import QuerySet

from classifiers import scoring
from classifiers.algorithms.learning import outcomes_of
from classifiers.algorithms.resources import Senses
from classifiers.algorithms.swsd import origin_notes
from classifiers.algorithms.tasks import SPANS
from classifiers.cases import store_cases
from classifiers.models import Application, ModelVersion
from classifiers.sense_examples import sense_examples
from classifiers.texts import labelled_texts
from classifiers.versions import load
from corpora.models import Annotation, Layer
from corpora.reference import Reference
from corpora.selection import Selection
from subjsite.accounts.projects import named
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run

HOLD_OUT = (
    "Evaluate on other documents, or on a dev or test split. Training has already scored it on those that it could."
)


def evaluation_order(version: ModelVersion, **choice: Any) -> Order:
    selection = Selection.named(version.project, **choice)
    return Order(
        evaluate, f"Evaluate {version} on {selection}", {"model": version.pk, "selection": selection.to_data()}
    )


def peoples_layers(corpus: int) -> QuerySet[Layer]:
    return Layer.objects.shown().filter(corpus=corpus).exclude(kind=Layer.Kind.MODEL).order_by("name")


def layer_evaluation_order(application: Application, against: str = "") -> Order:
    """On the documents of a model's layer, against the reference labels or those of the layer called `against`."""
    layer = application.layer
    params: dict[str, Any] = {"model": application.model_id, "selection": Selection([layer.corpus_id], []).to_data()}
    if application.model.task == SPANS:  # the layer lacks the documents where it found nothing, whose misses count
        params["data"] = str(layer.corpus)
    else:
        params |= {"within": layer.pk, "data": f"the classified part of {layer.corpus}"}
    if against:
        params["against"] = named(peoples_layers(layer.corpus_id), against, field="against").pk
        params["data"] += f", as {against} labelled it"
    return Order(evaluate, f"Evaluate {application.model} on {params['data']}", params)


def training_texts(layer: Layer, **_: Any) -> frozenset[str]:
    """An imported model's layer has no model here, so nothing is known of its training."""
    version = ModelVersion.objects.filter(applications__layer=layer).first()
    return load(version).seen if version else frozenset()


@job_kind("evaluate")
def evaluate(run: Run) -> None:
    version, selection = ModelVersion.objects.get(pk=run.params["model"]), Selection(**run.params["selection"])
    against = Layer.objects.filter(pk=run.params["against"]) if "against" in run.params else None
    (predictor, seen), reference = load(version), Reference(selection.corpora, against)
    documents, data = selection.documents(), run.params.get("data") or str(selection)
    if "within" in run.params:
        documents = documents.filter(pk__in=Annotation.objects.filter(layer=run.params["within"]).values("document"))
    if isinstance(predictor, Senses):
        examples = sense_examples(run, reference, documents, seen, predictor)
        scores, cases = scoring.scored_senses([predictor.outcome(example) for example in examples])
        notes = origin_notes(examples)
    else:
        texts = labelled_texts(run, reference, documents, version.task, until=0.95)
        sheets = map(predictor.sheet, scoring.unseen(texts, seen, reference))
        (scores, cases), notes = scoring.scored_outcomes(predictor, outcomes_of(predictor, sheets)), []
    notes += scoring.left_out_notes(reference)
    if not scores:
        advice = [HOLD_OUT] if reference.left_out[scoring.SEEN] else []
        raise Refusal(" ".join([f"{selection} has no {version.task} labels to test {version} on.", *notes, *advice]))
    scores |= {
        "seen_in_training": reference.left_out[scoring.SEEN],
        "left_out": dict(+reference.left_out),
        "warnings": notes,
    }
    with run.finishing() as result:
        version.evaluations.create(data=data, scores=scores, cases=store_cases(cases))
        result.update(scores, summary=scoring.score_line(scores), page=["model", version.pk])
