"""Running a model against a corpus's reference labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import QuerySet

from classifiers.algorithms.rules import RuleModel
from classifiers.algorithms.scores import LABELS, Tally
from classifiers.algorithms.sense_features import use_at
from classifiers.algorithms.swsd import Example, Outcome
from corpora.analysis import each_parse, ensure_analysed
from corpora.models import Document
from corpora.records import SENSE, SENTENCE, SUBJECTIVE
from corpora.reference import DISPUTED, Reference
from corpora.text.parse import Parse
from subjsite.jobs.running import Run
from subjsite.wording import counted

SEEN = "documents whose text the model saw in training"


def _labelled(
    run: Run, reference: Reference, documents: QuerySet[Document], label_type: str, seen: frozenset[str], until: float
) -> Iterator[list[tuple[Document, Parse]]]:
    """Batches of the documents that have such labels and that the model has not seen."""
    documents = reference.labelled(documents, label_type)
    ensure_analysed(run, documents, until=0.6)
    for batch in each_parse(run, documents, "Reading the labels", until=until):
        unseen = [(document, parse) for document, parse in batch if document.text_hash not in seen]
        reference.left_out[SEEN] += len(batch) - len(unseen)
        yield unseen


def sense_examples(
    run: Run, reference: Reference, documents: QuerySet[Document], seen: frozenset[str] = frozenset()
) -> list[Example]:
    examples = []
    for batch in _labelled(run, reference, documents, SENSE, seen, until=0.7):
        tags = reference.sense_tags([document for document, _ in batch])
        for document, parse in batch:
            by_token = defaultdict(set)  # tags whose ends differ a little are still one use of the word
            for span, label in tags[document.pk].items():
                if (token := parse.token_at(*span)) is None:
                    reference.left_out["tags that lie on no word of a sentence"] += 1
                else:
                    by_token[token].add(label)
            for token, labels in by_token.items():
                if len(labels) > 1:
                    reference.left_out[DISPUTED] += 1
                else:
                    examples.append(Example(use_at(parse, token), labels.pop(), document.text_hash))
    return examples


def score_senses(outcomes: Iterable[Outcome]) -> dict[str, Any] | None:
    """Micro-averaged, and for each word. The baseline answers each word's commonest label among these cases.

    The commonest label in training would not do: holding out a balanced word's cases tips it to the other label.
    """
    model, words = Tally(), defaultdict[str, Counter[str]](Counter)
    for (use, truth, document), answer in outcomes:
        model.add(document, truth, answer)
        words[use.word].update({"instances": 1, truth: 1, "right": int(answer == truth)})
    if not model:
        return None
    majority = {word: max(counts[label] for label in LABELS) for word, counts in words.items()}
    by_word = [
        {
            "word": word,
            "instances": counts["instances"],
            "subjective": counts[SUBJECTIVE],
            "accuracy": counts["right"] / counts["instances"],
            "baseline": majority[word] / counts["instances"],
        }
        for word, counts in sorted(words.items())
    ]
    return model.scores() | {"baseline": sum(majority.values()) / len(model), "words": by_word}


def score_sentences(
    run: Run, reference: Reference, documents: QuerySet[Document], model: RuleModel, seen: frozenset[str]
) -> dict[str, Any] | None:
    """The baseline answers the commonest label of these sentences. A sense-aware model is scored both ways."""
    aware, plain = Tally(), Tally()
    for batch in _labelled(run, reference, documents, SENTENCE, seen, until=0.95):
        labels = reference.sentence_labels([(document, parse.sentences) for document, parse in batch])
        for document, parse in batch:
            for truth, judged in zip(labels[document.pk], model.judge(parse), strict=True):
                if truth and judged:
                    aware.add(document.text_hash, truth, judged.evidence.verdict)
                    plain.add(document.text_hash, truth, judged.without_senses)
    if not aware:
        return None
    return aware.scores() | {"baseline": aware.majority(), "without_senses": plain.scores() if model.senses else None}


def left_out_notes(reference: Reference) -> list[str]:
    return [f"Left out, {reason}: {count:,}." for reason, count in (+reference.left_out).items()]


def score_line(scores: dict[str, Any]) -> str:
    low, high = scores["accuracy_interval"]
    return (
        f"Accuracy {scores['accuracy']:.3f} on {counted(scores['instances'], 'case')} "
        f"(95% interval {low:.3f}–{high:.3f}), against a baseline of {scores['baseline']:.3f}."
    )
