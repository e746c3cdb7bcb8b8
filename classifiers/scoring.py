"""Running a model against a corpus's reference labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from classifiers.algorithms import learning
from classifiers.algorithms.learning import Learner
from classifiers.algorithms.scores import LABELS, Tally, calibration_error
from classifiers.algorithms.spans.scores import score_spans
from classifiers.algorithms.swsd import Outcome, word_names
from classifiers.algorithms.tasks import LABELS_OF, SPAN_TYPES, SPANS, Text
from classifiers.cases import ScoredCase
from corpora.records import SUBJECTIVE
from corpora.reference import Reference
from subjsite.wording import counted

SEEN = "documents whose text the model saw in training"


class Scored(NamedTuple):
    scores: dict[str, Any] | None
    cases: list[ScoredCase]


def unseen(texts: Iterable[Text], seen: frozenset[str], reference: Reference) -> Iterator[Text]:
    for text in texts:
        if text.key in seen:
            reference.left_out[SEEN] += 1
        else:
            yield text


def score_senses(outcomes: Iterable[Outcome]) -> dict[str, Any] | None:
    """Micro-averaged, and for each word. The baseline answers each word's commonest label among these cases.

    The commonest label in training would not do: holding out a balanced word's cases tips it to the other label.
    """
    model, words = Tally(), defaultdict[str, Counter[str]](Counter)
    outcomes = list(outcomes)
    names = word_names([example for example, *_ in outcomes])
    for word, ((_, truth, document, *_), answer, _) in zip(names, outcomes, strict=True):
        model.add(document, truth, answer)
        words[word].update({"instances": 1, truth: 1, "right": int(answer == truth)})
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


def scored_senses(outcomes: Sequence[Outcome]) -> Scored:
    cases = [ScoredCase(*example.place, example.label, answer, confidence) for example, answer, confidence in outcomes]
    return Scored(score_senses(outcomes), cases)


def scored_outcomes(learner: Learner, outcomes: Iterable[learning.Outcome]) -> Scored:
    """The baseline answers the commonest label of these cases. A sense-aware model is scored both ways."""
    if learner.task == SPANS:
        scores, judged = score_spans(outcomes, learner.resources)
        return Scored(scores, [ScoredCase(*own) for own in judged])
    aware, plain, cases = Tally(LABELS_OF[learner.task]), Tally(LABELS_OF[learner.task]), []
    for text, case, truth, answer, _ in outcomes:
        aware.add(text.key, truth, answer.label)
        plain.add(text.key, truth, answer.without_senses or answer.label)
        span = case.span(learner.task, text.parse)
        cases.append(ScoredCase(text.document, *span, truth, answer.label, answer.rounded, answer.without_senses))
    if not cases:
        return Scored(None, [])
    without_senses = plain.scores() if learner.resources.senses else None
    scores = aware.scores() | {"baseline": aware.majority(), "without_senses": without_senses}
    confident = [(case.confidence, case.answer == case.truth) for case in cases if case.confidence is not None]
    return Scored(scores | {"calibration_error": calibration_error(confident) if confident else None}, cases)


def left_out_notes(reference: Reference) -> list[str]:
    return [f"Left out, {reason}: {count:,}." for reason, count in (+reference.left_out).items()]


def score_line(scores: dict[str, Any]) -> str:
    if scores["classes"].keys() == {*SPAN_TYPES}:
        found = [(kind, own) for kind, own in scores["classes"].items() if own["support"]]
        figures = " and ".join(f"{own['f1']:.3f} on {counted(own['support'], f'{kind} span')}" for kind, own in found)
        baselines = " and ".join(f"{own['baseline']['f1']:.3f}" for _, own in found)
        return f"Overlap F1 {figures}, against {baselines} for the lexicon's matches."
    low, high = scores["accuracy_interval"]
    return (
        f"Accuracy {scores['accuracy']:.3f} on {counted(scores['instances'], 'case')} "
        f"(95% interval {low:.3f}–{high:.3f}), against a baseline of {scores['baseline']:.3f}."
    )
