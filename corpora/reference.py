"""The reference annotations, which training and evaluation read. Missing means unlabelled, never objective."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from django.db.models import QuerySet

from corpora.models import Annotation, Completion, Document, Layer
from corpora.records import LABEL_TYPES, SENSE, SENTENCE, Span, trimmed
from corpora.subjectivity import DIRECT, EXPRESSIVE, Expression, sentence_labels

MPQA_TYPES = (DIRECT, EXPRESSIVE, "objective-speech-event", "agent", "attitude", "target")
DISPUTED = "cases that await adjudication"


class Reference:
    """Resolves the labels of some corpora. `left_out` counts, by reason, what it could not use."""

    def __init__(self, corpora: Iterable[int]) -> None:
        layers = Layer.objects.shown().filter(corpus__in=corpora).exclude(kind=Layer.Kind.MODEL)
        self.layers = {layer.pk: layer for layer in layers}
        self.left_out: Counter[str] = Counter()
        self._speaks_mpqa: dict[int, bool] = {}

    def labelled(self, documents: QuerySet[Document], label_type: str) -> QuerySet[Document]:
        """Narrow to the documents that may have such labels, so that no others need parsing."""
        explicit = documents.filter(pk__in=self._annotations(label_type).values("document"))
        if label_type != SENTENCE:
            return explicit
        return explicit | documents.filter(pk__in=Completion.objects.filter(layer__in=self.layers).values("document"))

    def sense_tags(self, documents: Sequence[Document]) -> dict[int, dict[Span, str]]:
        """For each document's id, subjective or objective by span."""
        tags = self._one_by_one(documents, SENSE)
        self.left_out[DISPUTED] += sum(label is None for found in tags.values() for label in found.values())
        return {d.pk: {span: label for span, label in tags[d.pk].items() if label} for d in documents}

    def sentence_labels(self, split: Sequence[tuple[Document, Sequence[Span]]]) -> dict[int, list[str | None]]:
        """For each document's id, a label or None per sentence: its own, else the one its expressions imply.

        A blank sentence implies none: it would be a case that is objective for free.
        """
        documents = [document for document, _ in split]
        explicit, (expressions, disputed) = self._one_by_one(documents, SENTENCE), self._expressions(documents)
        labels = {}
        for document, sentences in split:
            own, spans = explicit[document.pk], [trimmed(document.text, *span) for span in sentences]
            derived: Sequence[str | None] = [None] * len(spans)
            if document.pk in expressions:
                implied_labels = zip(spans, sentence_labels(sentences, expressions[document.pk]), strict=True)
                derived = [label if start < end else None for (start, end), label in implied_labels]
            labels[document.pk] = [own.get(span, implied) for span, implied in zip(spans, derived, strict=True)]
            unresolved = [span for span, label in zip(spans, labels[document.pk], strict=True) if label is None]
            self.left_out[DISPUTED] += sum(document.pk in disputed or span in own for span in unresolved)
            self.left_out["labels that match no sentence's boundaries"] += len(own.keys() - set(spans))
        return labels

    def _annotations(self, *types: str) -> QuerySet[Annotation]:
        return Annotation.objects.filter(layer__in=self.layers, type__in=types)

    def _one_by_one(self, documents: Sequence[Document], label_type: str) -> dict[int, dict[Span, str | None]]:
        """Gold's label, else the annotators' if they all agree, else None."""
        texts = {document.pk: document.text for document in documents}
        votes: dict[tuple[int, Span], tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
        rows = self._annotations(label_type).filter(document__in=texts)
        for document, layer, start, end, attributes in rows.values_list(
            "document", "layer", "start", "end", "attributes"
        ):
            if label := attributes.get("subjectivity"):
                gold, others = votes[document, trimmed(texts[document], start, end)]
                (gold if self.layers[layer].kind == Layer.Kind.GOLD else others).add(label)
            else:
                self.left_out["annotations without a subjectivity value"] += 1
        labels: dict[int, dict[Span, str | None]] = defaultdict(dict)
        for (document, span), (gold, others) in sorted(votes.items()):
            said = gold or others
            labels[document][span] = said.pop() if len(said) == 1 else None
        return labels

    def _expressions(self, documents: Sequence[Document]) -> tuple[dict[int, list[Expression]], set[int]]:
        """The expressions of completed gold, else of the only annotator who finished; and the disputed documents."""
        ids = [document.pk for document in documents if self._uses_mpqa(document.corpus_id)]
        finished = defaultdict(list)
        for document, layer in Completion.objects.filter(document__in=ids, layer__in=self.layers).values_list(
            "document", "layer"
        ):
            finished[document].append(layer)
        chosen = {}
        for document, layers in finished.items():
            candidates = [pk for pk in layers if self.layers[pk].kind == Layer.Kind.GOLD] or layers
            if len(candidates) == 1:
                chosen[document] = candidates[0]
        expressions: dict[int, list[Expression]] = {document: [] for document in chosen}
        rows = self._annotations(DIRECT, EXPRESSIVE).filter(document__in=chosen)
        for document, layer, *fields in rows.values_list("document", "layer", *Expression._fields):
            if chosen[document] == layer:
                expressions[document].append(Expression(*fields))
        return expressions, finished.keys() - chosen.keys()

    def _uses_mpqa(self, corpus: int) -> bool:
        """A corpus that marks only other things, such as names, says nothing about subjectivity."""
        if corpus not in self._speaks_mpqa:
            marked = Annotation.objects.filter(
                layer__in=[pk for pk, layer in self.layers.items() if layer.corpus_id == corpus]
            )
            self._speaks_mpqa[corpus] = (
                marked.filter(type__in=MPQA_TYPES).exists() or not marked.exclude(type__in=LABEL_TYPES).exists()
            )
        return self._speaks_mpqa[corpus]
