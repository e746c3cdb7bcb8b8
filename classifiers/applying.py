"""Classifying: a corpus, as a job that fills a layer, or a text at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from classifiers.active.ordering import order_again
from classifiers.algorithms.explanation import Explanation, explain, explain_all
from classifiers.algorithms.learning import WITHOUT_SENSES
from classifiers.algorithms.scores import LABELS, UNDECIDED
from classifiers.algorithms.tasks import CLUE_USE, LABELS_OF, POLARITY, SPAN_TYPES
from classifiers.models import Application, ModelVersion
from classifiers.texts import topic_of
from classifiers.versions import Predictor, load
from corpora.analysis import BATCH_CHARACTERS, parses_of
from corpora.labels import narrowed
from corpora.layers import free_layer_name
from corpora.models import Annotation, Corpus, Document, Layer
from corpora.records import LABEL_TYPES, Draft, Span
from corpora.selection import Selection, batches_of
from corpora.storing import store_annotations
from corpora.text.parser import parse_texts
from corpora.text.segments import segments
from corpora.updates import touch_layers
from subjsite.accounts.models import User
from subjsite.database import batched, delete_in_batches
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import counted

MAX_PASTED = 50_000
CHANGED = "changed"
# What a layer's predictions are counted and listed by.
PREDICTIONS = {
    **{label: Q(type__in=(*LABEL_TYPES, CLUE_USE), attributes__subjectivity=label) for label in LABELS},
    **{label: Q(type=CLUE_USE, attributes__polarity=label) for label in LABELS_OF[POLARITY]},
    **{kind: Q(type=kind) for kind in SPAN_TYPES},
    UNDECIDED: Q(type=UNDECIDED),
    CHANGED: Q(attributes__has_key=WITHOUT_SENSES),
}


class Unstored(NamedTuple):
    text: str
    sentences: list[Span] | None = None  # its boundaries, if it has any
    topic: str = ""


def counted_for(task: str) -> list[str]:
    """The keys of PREDICTIONS that an application of this task has counts for."""
    return [*LABELS_OF[task], UNDECIDED, CHANGED]


def classify_texts(predictor: Predictor, texts: Sequence[Unstored]) -> list[list[Explanation]]:
    parses = parse_texts([(text, segments(text, sentences)) for text, sentences, _ in texts])
    return [
        explain_all(parse.text, parse.sentences, predictor.annotate(parse, own.topic))
        for own, parse in zip(texts, parses, strict=True)
    ]


def classifying_order(version: ModelVersion, **choice: Any) -> Order:
    selection = Selection.named(version.project, **choice)
    return Order(
        classify, f"Classify {selection} with {version}", {"model": version.pk, "selection": selection.to_data()}
    )


def discard_layers(job: Job) -> None:
    """A failed job's predictions, or the ones that a finished job replaced."""
    delete_in_batches(Annotation.objects.filter(layer__in=job.staged_layers.all()), 5000)
    job.staged_layers.all().delete()


@job_kind("classify", discard=discard_layers)
def classify(run: Run) -> None:
    version, selection = ModelVersion.objects.get(pk=run.params["model"]), Selection(**run.params["selection"])
    with run.staging():
        staged: dict[str, Any] = {"name": f"job {run.job.pk}", "kind": Layer.Kind.MODEL, "staged_by": run.job}
        layers = [Layer.objects.get_or_create(corpus_id=corpus, **staged)[0] for corpus in selection.corpora]

    def orders() -> Iterator[Order]:
        for layer in layers:
            for ids in batches_of(selection.documents().filter(corpus=layer.corpus_id), BATCH_CHARACTERS):
                yield Order(classify_batch, params={"model": version.pk, "layer": layer.pk, "documents": ids})

    run.delegate("Classifying", orders, until=0.98)
    counts = {layer: _counts(layer.annotations.all(), version.task) for layer in layers}
    with run.finishing() as result:
        for layer in layers:
            _publish(run, version, layer, counts[layer])
        total = {key: sum(own[key] for own in counts.values()) for key in counted_for(version.task)}
        total["documents"] = selection.documents().count()  # a sense model leaves no mark on some
        labels = (
            ", ".join(f"{total[label]:,} {label}" for label in (*LABELS_OF[version.task], UNDECIDED) if total[label])
            or "nothing to label"
        )
        result.update(total, layers=[layer.name for layer in layers], page=["predictions", layers[0].pk])
        result["summary"] = f"Classified {counted(total['documents'], 'document')}: {labels}."


@job_kind("classify-batch")
def classify_batch(run: Run) -> None:
    predictor, layer = load(ModelVersion.objects.get(pk=run.params["model"])).predictor, run.params["layer"]
    parses = parses_of(run.params["documents"])
    placed = [(d.pk, layer, draft) for d, parse in parses for draft in predictor.annotate(parse, topic_of(d))]
    with run.finishing():
        store_annotations(placed)


def _counts(predictions: QuerySet[Annotation], task: str) -> Counter[str]:
    wanted = {name: Count("pk", filter=PREDICTIONS[name]) for name in counted_for(task)}
    return Counter(predictions.aggregate(documents=Count("document", distinct=True), **wanted))


def _publish(run: Run, version: ModelVersion, layer: Layer, counts: Counter[str]) -> None:
    """Show the layer in place of this model's earlier one, keeping the earlier predictions for other documents."""
    Corpus.objects.select_for_update(no_key=True).get(pk=layer.corpus_id)
    if earlier := version.applications.filter(layer__corpus=layer.corpus_id).first():
        kept = Annotation.objects.filter(layer=earlier.layer_id).exclude(
            document__in=layer.annotations.values("document")
        )
        kept.update(layer=layer)
        Layer.objects.filter(pk=earlier.layer_id).update(name=f"replaced by job {run.job.pk}", staged_by=run.job)
        earlier.delete()
    layer.name, layer.staged_by = free_layer_name(layer.corpus_id, str(version)), None
    layer.save()
    touch_layers(layer.annotations.all())
    application = version.applications.create(layer=layer, counts=None if earlier else dict(counts))
    if earlier:
        order_again(application, earlier.layer)


def forget_counts(corpus: int, **_: Any) -> None:
    Application.objects.filter(layer__corpus=corpus).update(counts=None)


def with_counts(application: Application) -> Application:
    """Count the predictions again, if documents have changed since the last time."""
    if application.counts is None:
        with transaction.atomic():
            locked = Application.objects.select_for_update().filter(pk=application.pk)
            list(locked)  # a deletion that is under way must either be counted or clear this count
            predictions = application.layer.annotations.filter(document__deleted_at=None)
            application.counts = dict(_counts(predictions, application.model.task))
            locked.update(counts=application.counts)
    return application


def explain_stored(layer: Layer, places: Sequence[tuple[Document, int]]) -> list[tuple[Document, Explanation]]:
    """Explain, from what a model's layer holds, the sentence at each of these offsets in these documents.

    Of overlapping sentences, that is the one that starts last.
    """
    found = [
        (d, span, offset)
        for d, offset in places
        if (span := next((s for s in reversed(d.sentences or ()) if s[0] <= offset < s[1]), None))
    ]
    inside = Q()
    for document, (start, end), _ in found:
        inside |= Q(document=document, start__gte=start, end__lte=end)
    drafts = defaultdict(list)
    rows = narrowed(Annotation.objects.filter(inside), {d.pk for d, _, _ in found}, [layer.pk]).order_by("start", "pk")
    for pk, kind, start, end, attributes in rows.values_list("document", "type", "start", "end", "attributes"):
        drafts[pk].append(Draft(kind, start, end, attributes))
    return [(d, explain(d.text, span, drafts[d.pk]).at(offset)) for d, span, offset in found]


def places_of(layer: Layer, shown: str) -> QuerySet[Annotation, Any]:
    """The predictions behind one of a layer's counts, in the order of the texts."""
    rows = layer.annotations.filter(PREDICTIONS[shown], document__deleted_at=None)
    return rows.order_by("document", "start", "pk").values("id", "document", "start")


def explain_places(layer: Layer, places: Iterable[dict[str, Any]]) -> list[tuple[Document, Explanation]]:
    documents = Document.objects.in_bulk({place["document"] for place in places})
    found = [(documents[place["document"]], place["start"]) for place in places]
    return [each for batch in batched(found, 100) for each in explain_stored(layer, batch)]


def verdicts_at(user: User, document: Document, offset: int, names: Sequence[str]) -> list[tuple[Layer, Explanation]]:
    """What the models of these layers made of the sentence at an offset."""
    layers = Layer.objects.visible_to(user).filter(corpus=document.corpus_id, name__in=names)
    found = ((layer, why) for layer in layers for _, why in explain_stored(layer, [(document, offset)]))
    return [(layer, why) for layer, why in found if why.verdict or why.marks]
