"""A second opinion on each case, from the first opinions on it and on the other cases of its text."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from classifiers.algorithms.encoded.heads import Floats, Head, Rows
from classifiers.algorithms.tasks import Case

OWN, AROUND = "the first opinion", "the text around it"
REACH = 12  # cases on either side
FADE_BY_CASE, FADE_BY_TOKEN = 0.8, 0.6
Opinions = tuple[Sequence[Case], Floats]  # one text's cases, and a row of probabilities for each


class Smoother(NamedTuple):
    usual: Floats  # the mean opinion in training, which stands in for neighbours that are missing
    head: Head

    @classmethod
    def train(cls, texts: Sequence[Opinions], truths: Sequence[str | None]) -> Self:
        """The opinions must come from heads that were not fitted to these cases."""
        usual = np.concatenate([opinions for _, opinions in texts]).mean(axis=0)
        views, known = [_views(*text, usual) for text in texts], [bool(truth) for truth in truths]
        dense = {name: np.concatenate([own[name] for own in views])[known] for name in views[0]}
        return cls(usual, Head.logistic(dense, list(filter(None, truths))))

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(np.array(data["usual"]), Head.from_data(data["head"]))

    def to_data(self) -> dict[str, Any]:
        return {"usual": self.usual.tolist(), "head": self.head.to_data()}

    def rows(self, cases: Sequence[Case], opinions: Floats) -> Rows:
        return Rows(_views(cases, opinions, self.usual), [()] * len(cases))


def _views(cases: Sequence[Case], opinions: Floats, usual: Floats) -> dict[str, Floats]:
    return {OWN: np.hstack([np.log(opinions + 1e-4), opinions]), AROUND: around(cases, opinions - usual)}


def around(cases: Sequence[Case], values: Floats) -> Floats:
    """Means of the other cases' values, side by side. Each counts one more case, whose value is 0.

    They are of the case before, the case after, those nearby, those a few tokens away, the sentence and the text.
    """
    sentences, tokens = np.array([(case.sentence, case.first) for case in cases]).T
    counted = np.column_stack([values, np.ones(len(cases))])
    before, after, nearby, close = np.zeros((4, *counted.shape))
    before[1:], after[:-1] = counted[:-1], counted[1:]
    for step in range(1, min(REACH + 1, len(cases))):
        closeness = (sentences[step:] == sentences[:-step]) * FADE_BY_TOKEN ** (tokens[step:] - tokens[:-step])
        for sums, weight in ((nearby, FADE_BY_CASE**step), (close, closeness[:, None])):
            sums[step:] += weight * counted[:-step]
            sums[:-step] += weight * counted[step:]
    by_sentence = np.zeros((sentences.max() + 1, counted.shape[1]))
    np.add.at(by_sentence, sentences, counted)
    groups = (before, after, nearby, close, by_sentence[sentences] - counted, counted.sum(axis=0) - counted)
    return np.hstack([sums[:, :-1] / (1 + sums[:, -1:]) for sums in groups])
