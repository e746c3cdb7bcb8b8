"""Putting the documents that a model is least certain of first in a corpus's queues."""

from django.db.models import QuerySet

from classifiers.algorithms.uncertainty import least_certain_first
from classifiers.models import Application
from classifiers.training import HELD_OUT
from classifiers.versions import learner_class, load, version_named
from corpora.models import Corpus, Layer
from corpora.records import SENSE
from corpora.team.assigning import priorities_in, put_first
from subjsite.errors import Refusal


def applied_to(corpus: Corpus) -> QuerySet[Application]:
    return Application.objects.filter(layer__corpus=corpus).select_related("model", "layer")


def ordered_by(corpus: Corpus) -> Application | None:
    return applied_to(corpus).filter(layer__in=priorities_in(corpus).values("layer")).first()


def order_queue(corpus: Corpus, *, model: str) -> None:
    version = version_named(corpus.project, model, field="model")
    if not (application := applied_to(corpus).filter(model=version).first()):
        raise Refusal(f"{version} has no predictions in {corpus}. Classify the corpus with it first.", field="model")
    if not (documents := _least_certain(application)):
        raise Refusal(
            f"{version} gives no confidence for any document in {corpus}, outside those that it learned from and the "
            "dev and test splits.",
            field="model",
        )
    put_first(application.layer, documents)


def order_again(application: Application, replaced: Layer) -> None:
    """An order that rested on the model's earlier predictions follows the new ones."""
    if replaced.priorities.exists():
        put_first(application.layer, _least_certain(application))


def _least_certain(application: Application) -> list[int]:
    """The dev and test splits keep their order: labelling their hardest documents first would bias every score."""
    version, documents = application.model, application.layer.corpus.documents.shown().exclude(split__in=HELD_OUT)
    from_labels = version.task == SENSE or learner_class(version.task, version.method).needs_labels
    labelled = load(version).seen if from_labels else frozenset()
    wanted = {pk for pk, digest in documents.values_list("pk", "text_hash") if digest not in labelled}
    predictions = application.layer.annotations.values_list("document", "attributes__confidence").iterator()
    return least_certain_first(own for own in predictions if own[0] in wanted)
