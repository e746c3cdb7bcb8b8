"""The reference annotations, which training, evaluation and exports read. Missing means unlabelled, never objective."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from corpora.drafts import drafts_of
from corpora.models import Annotation, Completion, Decision, Document, Layer
from corpora.records import GOLD, LABEL_TYPES, SENTENCE, Draft, Span, trimmed
from corpora.subjectivity import DERIVED, DIRECT, EXPRESSIVE, Expression, sentence_labels

MPQA_TYPES = (DIRECT, EXPRESSIVE, "objective-speech-event", "agent", "attitude", "target")
DISPUTED = "cases that await adjudication"
REJECTED = "labels that were rejected in adjudication"
NO_SUBJECTIVITY = "annotations without a subjectivity value"


class Finished(NamedTuple):
    layer: int
    at: datetime


class Reference:
    """Resolves the labels of some corpora. `left_out` counts, by reason, what it could not use.

    It reads every person's layer, or only `layers` where those are given.
    """

    def __init__(self, corpora: Iterable[int], layers: Iterable[Layer] | None = None) -> None:
        if layers is None:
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

    def sentence_labels(self, split: Sequence[tuple[Document, Sequence[Span]]]) -> dict[int, list[str | None]]:
        """For each document's id, subjective, objective or None per sentence."""
        return {pk: [_label(d) if d else None for d in found] for pk, found in self.sentences(split).items()}

    def sentences(self, split: Sequence[tuple[Document, Sequence[Span] | None]]) -> dict[int, list[Draft | None]]:
        """For each document's id, a label or None per sentence: its own, else one derived from its expressions.

        A blank sentence derives none: it would be a case that is objective for free. Where the boundaries are not
        known, the labelled spans are the only sentences.
        """
        documents = [document for document, _ in split]
        given = self._by_span(documents, SENTENCE)
        explicit, (expressions, disputed) = self._with_subjectivity(given), self._expressions(documents)
        labels = {}
        for document, sentences in split:
            own = explicit[document.pk]
            spans = list(own) if sentences is None else [trimmed(document.text, *span) for span in sentences]
            derived: Sequence[Draft | None] = [None] * len(spans)
            if sentences and document.pk in expressions:
                derived = [
                    Draft(SENTENCE, start, end, {"subjectivity": label, DERIVED: True}) if start < end else None
                    for (start, end), label in zip(
                        spans, sentence_labels(sentences, expressions[document.pk]), strict=True
                    )
                ]
            labels[document.pk] = [own.get(span, implied) for span, implied in zip(spans, derived, strict=True)]
            unresolved = [span for span, label in zip(spans, labels[document.pk], strict=True) if label is None]
            self.left_out.update(
                REJECTED if given[document.pk].get(span) == [] else DISPUTED
                for span in unresolved
                if document.pk in disputed or span in own
            )
            self.left_out["labels that match no sentence's boundaries"] += len(own.keys() - set(spans))
        return labels

    def labels(self, documents: Sequence[Document], label_type: str) -> dict[int, list[Draft]]:
        """For each document's id, its explicit labels or sense tags, also those that have only a sense key."""
        return defaultdict(list, self.each_with_labels(documents, label_type))

    def each_with_labels(self, documents: Sequence[Document], label_type: str) -> Iterator[tuple[int, list[Draft]]]:
        """The same by rising id. What a document leaves out is counted when its turn comes."""
        for document, spans in sorted(self._by_span(documents, label_type).items()):
            yield document, [label for drafts in spans.values() for label in self._counted(drafts)]

    def other_labels(self, documents: Sequence[Document]) -> dict[int, dict[Span, list[Draft]]]:
        """For each document's id, the labels of sentences that nobody called subjective or objective."""
        labels: dict[int, dict[Span, list[Draft]]] = defaultdict(dict)
        for document, spans in self._by_span(documents, SENTENCE).items():
            for span, drafts in spans.items():
                if drafts and not any(map(_label, drafts)):
                    labels[document][span] = self._counted(drafts)
                elif settled := self._settled(drafts):  # `sentences` has this one, but counts only its subjectivity
                    self._count_lost_values(drafts, settled)
        return labels

    def expressions(self, documents: Sequence[Document]) -> dict[int, list[Draft]]:
        """For each finished document's id, its expressions of every type."""
        ids = [document.pk for document in documents]
        chosen, disputed = self.finished(ids)
        marked = drafts_of(Annotation.objects.filter(document__in=ids).exclude(type__in=LABEL_TYPES), self.layers)
        self.left_out["documents whose expressions await adjudication"] += len(disputed)
        self.left_out["expressions in documents that nobody has finished"] += sum(
            len(drafts) for pk, drafts in marked.items() if pk not in chosen and pk not in disputed
        )
        return {pk: [d for d in marked[pk] if d.layer == self.layers[by.layer].name] for pk, by in chosen.items()}

    def with_expressions(self, documents: QuerySet[Document]) -> QuerySet[Document]:
        """Narrow to the finished documents of the corpora in which subjective expressions are marked."""
        layers = [pk for pk, layer in self.layers.items() if self._uses_mpqa(layer.corpus_id)]
        return documents.filter(pk__in=Completion.objects.filter(layer__in=layers).values("document"))

    def private_states(self, documents: Sequence[int]) -> dict[int, list[Draft]]:
        """For each such document's id that awaits no adjudication, its direct subjectives and expressive elements."""
        chosen, _ = self.finished(documents)
        layers = {pk: self.layers[by.layer] for pk, by in chosen.items()}
        marked = drafts_of(self._annotations(DIRECT, EXPRESSIVE).filter(document__in=chosen), self.layers)
        return {
            pk: [draft for draft in marked[pk] if draft.layer == layer.name]
            for pk, layer in layers.items()
            if self._uses_mpqa(layer.corpus_id)
        }

    def finished(self, documents: Sequence[int]) -> tuple[dict[int, Finished], set[int]]:
        """Completed gold, else the only annotator who finished; and the documents that several finished."""
        finished = defaultdict(list)
        for document, layer, at in Completion.objects.filter(document__in=documents).values_list(
            "document", "layer", "at"
        ):
            if layer in self.layers:
                finished[document].append(Finished(layer, at))
        chosen = {}
        for document, everyone in finished.items():
            candidates = [by for by in everyone if self.layers[by.layer].kind == Layer.Kind.GOLD] or everyone
            if len(candidates) == 1:
                chosen[document] = candidates[0]
        return chosen, finished.keys() - chosen.keys()

    def _annotations(self, *types: str) -> QuerySet[Annotation]:
        return Annotation.objects.filter(layer__in=self.layers, type__in=types)

    def _by_span(self, documents: Sequence[Document], label_type: str) -> dict[int, dict[Span, list[Draft]]]:
        """Where a label was rejected, only gold's count, so a span can have none."""
        texts = {document.pk: document.text for document in documents}
        spans: dict[int, dict[Span, list[Draft]]] = defaultdict(dict)
        for document, drafts in drafts_of(
            self._annotations(label_type).filter(document__in=texts), self.layers
        ).items():
            for draft in drafts:
                spans[document].setdefault(trimmed(texts[document], draft.start, draft.end), []).append(draft)
        for document, rejected in self._rejected(spans).items():
            for drafts in spans[document].values():
                if any(draft.id in rejected for draft in drafts):
                    drafts[:] = [draft for draft in drafts if draft.layer == GOLD]
        return spans

    def _rejected(self, documents: Collection[int]) -> dict[int, set[int]]:
        """By document, the ids of annotators' labels whose decision left nothing in gold. It binds only with gold."""
        rejected: dict[int, set[int]] = defaultdict(set)
        if {Layer.Kind.GOLD} < {layer.kind for layer in self.layers.values()}:
            in_gold = Exists(Annotation.objects.filter(pk=OuterRef("annotation_id")))
            decisions = Decision.objects.filter(~in_gold, document__in=documents, labels__gt=0)
            for document, basis in decisions.values_list("document", "basis"):
                rejected[document].update(annotation for annotation, *_ in basis["sources"])
        return rejected

    def _with_subjectivity(self, given: dict[int, dict[Span, list[Draft]]]) -> dict[int, dict[Span, Draft | None]]:
        """The one label of each span that someone called subjective or objective. None if disputed or rejected."""
        labels: dict[int, dict[Span, Draft | None]] = defaultdict(dict)
        for document, spans in given.items():
            for span, drafts in sorted(spans.items()):
                self.left_out[NO_SUBJECTIVITY] += sum(not _label(d) for d in drafts)
                if not drafts or any(map(_label, drafts)):
                    labels[document][span] = next(iter(self._settled(drafts)), None)
        return labels

    def _counted(self, drafts: list[Draft]) -> list[Draft]:
        if len(drafts) == 1:
            return drafts
        if settled := self._settled(drafts):
            self._count_lost_values(drafts, settled)
        else:
            self.left_out[DISPUTED if drafts else REJECTED] += 1
        return settled

    def _count_lost_values(self, drafts: list[Draft], settled: list[Draft]) -> None:
        for name in dict.fromkeys(name for draft in drafts for name in draft.attributes):
            if _values(drafts, name) and not _values(settled, name):
                what = "sense keys" if name == "key" else f"values of “{name}”"
                self.left_out[f"{what} that await adjudication"] += 1

    @staticmethod
    def _settled(drafts: list[Draft]) -> list[Draft]:
        """What counts of one span's labels: gold's, else what the annotators all say. Nothing, if that is disputed.

        Subjectivity decides, or the sense key where nobody gave that. Gold can have several keys for one word.
        """
        if len(drafts) < 2:
            return drafts
        gold = [draft for draft in drafts if draft.layer == GOLD]
        said = _values(gold, "subjectivity") or _values(drafts, "subjectivity")
        if len(said) > 1 or (not said and not gold and len(_values(drafts, "key")) > 1):
            return []
        if gold:
            agreed = {"subjectivity": said.pop()} if said else {}
            return [replace(draft, attributes=draft.attributes | agreed) for draft in gold]
        shared = {name: v for d in drafts for name, v in d.attributes.items() if _values(drafts, name) == {v}}
        return [replace(drafts[0], attributes=shared)] if shared or not any(d.attributes for d in drafts) else []

    def _expressions(self, documents: Sequence[Document]) -> tuple[dict[int, list[Expression]], set[int]]:
        """What sentence labels are derived from; and the disputed documents."""
        chosen, disputed = self.finished([d.pk for d in documents if self._uses_mpqa(d.corpus_id)])
        expressions: dict[int, list[Expression]] = {document: [] for document in chosen}
        rows = self._annotations(DIRECT, EXPRESSIVE).filter(document__in=chosen)
        for document, layer, *fields in rows.values_list("document", "layer", *Expression._fields):
            if chosen[document].layer == layer:
                expressions[document].append(Expression(*fields))
        return expressions, disputed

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


def _label(draft: Draft) -> str:
    return draft.attributes.get("subjectivity") or ""


def _values(drafts: list[Draft], name: str) -> set[Any]:
    return {draft.attributes.get(name) for draft in drafts} - {None, ""}
