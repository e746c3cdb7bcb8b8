"""AdaBoost.MH with real-valued stumps (Schapire and Singer 2000), as in BoosTexter, on features that are on or off."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MIN_USES = 2
REFRESH = 50  # rounds between exact recounts, which keep rounding errors from growing
SETTLED = 1e-3  # with less exponential loss than this, every case is right by a wide margin
Numbers = NDArray[np.float64]


@dataclass
class Booster:
    """A sum of stumps is linear: each label scores its bias plus its weights for the features that a case has."""

    labels: list[str]
    bias: list[float]
    weights: dict[str, list[float]]

    @classmethod
    def train(cls, rows: Sequence[Sequence[str]], truths: Sequence[str], *, rounds: int, smoothing: float) -> Self:
        """A row names each of its features once. `smoothing` is in cases of mean weight."""
        from scipy.sparse import csr_array

        labels = sorted(set(truths))
        # The empty name is a stump that tests nothing, so there is one even if no feature recurs.
        names = ["", *sorted(name for name, uses in Counter(chain.from_iterable(rows)).items() if uses >= MIN_USES)]
        column = {name: index for index, name in enumerate(names)}
        found = [[column[name] for name in row if name in column] for row in rows]
        indices, starts = np.fromiter(chain.from_iterable(found), np.int32), np.cumsum([0, *map(len, found)])
        matrix = csr_array((np.ones(len(indices)), indices, starts.astype(np.int32)), shape=(len(rows), len(names)))
        # Of two labels, each one's problem mirrors the other's, so only the first is solved.
        solved = labels[:1] if len(labels) == 2 else labels
        bias, weights = _boost(matrix, np.array(solved)[:, None] == np.array(truths), rounds, smoothing)
        if len(labels) == 2:
            bias, weights = np.hstack([bias, -bias]), np.hstack([weights, -weights])
        return cls(labels, bias.tolist(), {names[i]: weights[i].tolist() for i in np.flatnonzero(weights.any(axis=1))})

    def probabilities(self, row: Iterable[str]) -> dict[str, float]:
        """1 / (1 + exp(-2 × score)) for each label (Friedman, Hastie and Tibshirani 2000), scaled to sum to 1."""
        scores = np.sum([self.bias, *(self.weights[name] for name in row if name in self.weights)], axis=0)
        logs = -np.logaddexp(0, -2 * scores)
        shares = np.exp(logs - logs.max())
        return dict(zip(self.labels, (shares / shares.sum()).tolist(), strict=True))

    def speaking_for(self, label: str, row: Iterable[str]) -> list[tuple[str, float]]:
        """Those of the features that raise the label's score, the strongest first."""
        index = self.labels.index(label)
        weighted = ((name, self.weights[name][index]) for name in row if name in self.weights)
        return sorted((pair for pair in weighted if pair[1] > 0), key=lambda pair: -pair[1])


def _boost(matrix: "csr_array", has_label: NDArray[np.bool_], rounds: int, smoothing: float) -> tuple[Numbers, Numbers]:
    """The bias by label, and the weights by feature and label.

    Each round takes the feature with the least Z = Σ √(W₊ W₋), summed over labels and its two branches, where W₊ and W₋
    are the weights of the branch's cases with and without the label. A branch answers ½ ln((W₊ + ε) / (W₋ + ε)).
    Outside the chosen feature all weights change alike, so only the cases that have it need counting again.
    """
    labels, cases = has_label.shape
    by_feature = matrix.tocsc()
    bias, weights = np.zeros(labels), np.zeros((matrix.shape[1], labels))
    mass = np.vstack([has_label, ~has_label]).astype(float)  # W₊ for each label, then W₋, by case
    for done in range(rounds):
        if (total := mass.sum(axis=1)).sum() < SETTLED:
            break
        if done % REFRESH == 0:
            inside = np.ascontiguousarray(mass @ matrix)
        outside = total[:, None] - inside
        z = np.sqrt(np.abs(inside[:labels] * inside[labels:])) + np.sqrt(np.abs(outside[:labels] * outside[labels:]))
        best = int(z.sum(axis=0).argmin())
        rows = by_feature.indices[by_feature.indptr[best] : by_feature.indptr[best + 1]]
        # The running counts only choose the stump. Its answers come from exact ones.
        epsilon, within = smoothing * total.sum() / (labels * cases), (own := mass[:, rows]).sum(axis=1)
        present, absent = (np.log(w[:labels] / w[labels:]) / 2 for w in (within + epsilon, total - within + epsilon))
        bias += absent
        weights[best] += present - absent
        change = own * (_factors(present - absent) - 1)
        mass[:, rows] += change
        inside += (matrix[rows].T @ change.T).T
        mass *= (everywhere := _factors(absent))
        inside *= everywhere
    return bias, weights


def _factors(answer: Numbers) -> Numbers:
    return np.exp(np.concatenate([-answer, answer]))[:, None]
