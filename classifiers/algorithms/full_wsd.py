"""Ordinary word sense disambiguation with SWSD's features, learner and folds, to compare SWSD with."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from classifiers.algorithms.sense_features import Columns
from classifiers.algorithms.swsd import FOLDS, Example, fit_svm, word_folds
from lexicon.senses.names import Name


class Guess(NamedTuple):
    example: Example
    key: str  # empty, like the label, if training had no sense of this kind
    label: str  # the subjectivity of that sense

    @property
    def right(self) -> bool:
        """A tag with several senses accepts any of them, as in Senseval."""
        return self.key in self.example.key.split()


def cross_validate(examples: Sequence[Example], *, seed: int, folds: int = FOLDS) -> Iterator[Guess]:
    """A guess for each of one word's examples that has a sense key."""
    for training, test in word_folds(examples, seed=seed, folds=folds):
        known = _by_inventory(training)
        for inventory, own in _by_inventory(test).items():
            yield from _guesses(known[inventory], own)


def _by_inventory(examples: Sequence[Example]) -> dict[str, list[Example]]:
    """Two inventories name one meaning differently, and guessing which corpus a use is from is not part of WSD."""
    groups = defaultdict(list)
    for example in examples:
        if example.key:
            groups[Name.of(example.key.split()[0]).inventory].append(example)
    return groups


def _guesses(training: Sequence[Example], test: Sequence[Example]) -> Iterator[Guess]:
    uses, keys = [example.use for example in training], [example.key.split()[0] for example in training]
    labels = {key: example.label for key, example in zip(keys, training, strict=True)}
    if len(labels) > 1:
        columns = Columns(uses, keys)
        answers = fit_svm(columns.matrix(uses), keys).predict(columns.matrix([e.use for e in test])).tolist()
    else:
        answers = [next(iter(labels), "")] * len(test)
    return (Guess(example, key, labels.get(key, "")) for example, key in zip(test, answers, strict=True))
