"""The learners that read one fine-tuned network, a task each."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from classifiers.algorithms.finetuned.encoders import vocabulary_in
from classifiers.algorithms.finetuned.heads import COLUMNS, HEADS, examples_of
from classifiers.algorithms.finetuned.network import Network
from classifiers.algorithms.learning import Answer, Feature, Learner, Sheet, folds_of
from classifiers.algorithms.spans.decoding import Decoder, chosen_decoders
from classifiers.algorithms.spans.learner import Chances, SpanLearner
from classifiers.algorithms.tasks import EXPRESSION, POLARITY, SPAN_TYPES, Case, Text
from corpora.records import SENTENCE
from corpora.text import encoder
from corpora.text.parse import Parse
from corpora.text.vectors import Vectors

THRESHOLD_FOLDS = 15  # one of them is kept from the encoder, to choose the spans' thresholds on
REASONS = 3
FEWEST_EPOCHS, MOST_EPOCHS, READINGS = 3, 30, 5000


class Recipe(NamedTuple):
    folder: Path
    epochs: int | None  # `fit` replaces None with the default
    progress: Callable[[float, str], None] = lambda fraction, message: None


class Reading(NamedTuple):
    parse: Parse
    logits: dict[tuple[Network, int], Vectors]  # by sentence, so that answers and reasons need only one pass


def default_epochs(examples: int) -> int:
    """More for a small corpus, as a few steps teach nothing but the commonest label."""
    return min(max(FEWEST_EPOCHS, math.ceil(READINGS / examples)), MOST_EPOCHS)


def chances_of(logits: Vectors, head: str) -> Vectors:
    own = logits[..., COLUMNS[head]]
    odds = np.exp(own - own.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


class FineTuned(Learner):
    """What it learned is all in `network`, which is stored apart because several tasks' models share it."""

    head: str  # the one that must have learned something
    recipe: Recipe
    network: Network

    def fit(self, sheets: Sequence[Sheet]) -> None:
        """It learns every task that the sheets' texts have labels for, whatever its own."""
        from classifiers.algorithms.finetuned.tuning import fine_tune

        folder, epochs, progress = self.recipe
        vocabulary, spans = vocabulary_in(folder), SpanFinder(self.resources)
        aside = self._set_aside([spans.sheet(sheet.text) for sheet in sheets])
        keys, tokenizer = {text.key for text in aside}, encoder.tokenizer_of(vocabulary)
        texts = [sheet.text for sheet in sheets if sheet.text.key not in keys]
        examples = [example for text in texts for example in examples_of(text, tokenizer, self.resources.matcher)]
        taught = Counter(name for own in examples for i, name in enumerate(HEADS) if own.weights[:, i].any())
        epochs = epochs or default_epochs(len(examples))
        self.recipe = self.recipe._replace(epochs=epochs)
        onnx = fine_tune(folder, examples, epochs=epochs, seed=self.seed, progress=progress)
        self.network = spans.network = Network(onnx, vocabulary, dict(taught))
        inside = []
        for text in aside:
            progress(1, "Choosing the thresholds for spans")
            inside.append(spans.chances(text.parse).inside)
        self.network.decoders = chosen_decoders(aside, inside)

    def _set_aside(self, sheets: Sequence[Sheet]) -> list[Text]:
        """None, if that would take a large share of the documents."""
        folds = folds_of(sheets, THRESHOLD_FOLDS, seed=self.seed)
        return [sheet.text for sheet in folds[0][1] if any(sheet.truths)] if len(folds) == THRESHOLD_FOLDS else []

    def telling_features(self) -> list[Feature]:
        return []

    def learned(self) -> dict[str, Any]:
        return {}

    def restore(self, learned: dict[str, Any]) -> None:
        """Whoever loads the learner gives it its network."""


class Labeller(FineTuned):
    """A case's logits are the mean of its tokens'. Its features are a `Reading`, which a text's cases share."""

    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        chances = (chances_of(self._logits(case).mean(axis=0), self.head) for case in cases)
        return [Answer(HEADS[self.head].labels[own.argmax()], float(own.max())) for own in chances]

    def _logits(self, case: Case) -> Vectors:
        parse, found = case.features
        if (key := (self.network, case.sentence)) not in found:
            found[key] = self.network.sentence_logits(parse, case.sentence)
        first = parse.breaks[case.sentence]
        return found[key][case.first - first : case.last - first]


class SentenceLabeller(Labeller):
    task = head = SENTENCE

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        reading = Reading(parse, {})
        return [Case(i, own.start, own.stop, reading) for i, own in enumerate(parse.sentence_tokens()) if own]

    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        return [self._reason(case, answer.label) for case, answer in zip(cases, answers, strict=True)]

    def _reason(self, case: Case, label: str) -> str:
        """The words that added most to the mean."""
        chances = chances_of(self._logits(case), self.head)[:, HEADS[self.head].labels.index(label)]
        words = (
            case.features.parse.words[case.first + token] for token in np.argsort(-chances) if chances[token] > 0.5
        )
        quoted = [f"“{word}”" for word in dict.fromkeys(words) if any(map(str.isalnum, word))][:REASONS]
        return f"For {label}, as read in this sentence: {', '.join(quoted) or 'its punctuation'}."


class ExpressionLabeller(Labeller):
    task = head = EXPRESSION

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        found, reading = enumerate(self.resources.matcher.matches(parse)), Reading(parse, {})
        return [Case(i, m.first, m.last, reading) for i, matches in found for m in matches if len(m.clue.words) == 1]

    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        return [f"The encoder reads it as {answer.label} in this sentence." for answer in answers]


class PolarityLabeller(ExpressionLabeller):
    task = head = POLARITY


class SpanFinder(FineTuned, SpanLearner):
    head = f"{SPAN_TYPES[0]} inside"

    @property
    def decoders(self) -> Sequence[Decoder]:  # type: ignore[override]
        return self.network.decoders

    def chances(self, parse: Parse) -> Chances:
        logits = np.concatenate([self.network.sentence_logits(parse, i) for i in range(len(parse.sentences))])

        def stacked(part: str) -> Vectors:
            heads = [f"{kind} {part}" for kind in SPAN_TYPES]
            return np.stack([chances_of(logits, head) * (head in self.network.examples) for head in heads], axis=1)

        return Chances(stacked("inside")[..., 1], stacked("polarity"), stacked("intensity"))


FINETUNED_LEARNERS: dict[str, type[FineTuned]] = {
    own.task: own for own in (SentenceLabeller, ExpressionLabeller, PolarityLabeller, SpanFinder)
}
