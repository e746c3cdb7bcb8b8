"""A sense model for scoring texts that may themselves hold some of its tags."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self

from classifiers.algorithms.swsd import FOLDS, Example, SenseModel, WordModel, ambiguous_words
from classifiers.algorithms.tasks import Text
from corpora.text.parse import Parse


@dataclass
class HeldOutSenses(SenseModel):
    """No text gets a sense from a model that learned from it.

    The tagged ones among the texts are dealt into ten parts, and each part is read by a model trained without it.
    Any other text is read by the model of all the tags.
    """

    by_text: dict[str, SenseModel] = field(default_factory=dict)

    @classmethod
    def train(cls, examples: Sequence[Example], texts: Iterable[Text], *, seed: int) -> Self:
        by_word = ambiguous_words(examples)
        senses = cls({word: WordModel.train(own) for word, own in by_word.items()})
        tagged = {example.document for own in by_word.values() for example in own}
        shared = {text.key: text.parse.text for text in texts if text.key in tagged}
        keys = random.Random(seed).sample(sorted(shared), len(shared))
        for held in filter(None, (set(keys[part::FOLDS]) for part in range(FOLDS))):
            model = SenseModel({})
            for word, own in by_word.items():
                rest = [example for example in own if example.document not in held]
                if len({example.label for example in rest}) > 1:
                    model.words[word] = senses.words[word] if len(rest) == len(own) else WordModel.train(rest)
            senses.by_text |= {shared[key]: model for key in held}
        return senses

    def sense_at(self, parse: Parse, token: int) -> str | None:
        model = self.by_text.get(parse.text)
        return model.sense_at(parse, token) if model else super().sense_at(parse, token)
