"""A linear classifier over vectors and named features, with calibrated probabilities. Applying it needs only NumPy.

Each view of the cases gets a ridge regression. Their scores for documents that they were not fitted to then decide how
much each view counts, which also calibrates the probabilities.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from classifiers.algorithms.learning import Answer, Feature

Floats = NDArray[np.floating]
FOLDS = 3
MIN_USES = 2  # of a named feature
REASONS = 3
DIGITS = 6  # of a stored weight
USUAL_SCALE, LEAST_SCALE, PULL = 3.0, 0.05, 0.02  # few cases leave a view's scale near the usual one


class Rows(NamedTuple):
    """Names are in words that a user can read."""

    dense: Mapping[str, Floats]  # by view, a matrix with a row for each case
    named: Sequence[Sequence[str]]  # for each case, the features that it has, each once

    def only(self, wanted: NDArray[np.bool_]) -> "Rows":
        return Rows({name: own[wanted] for name, own in self.dense.items()}, list(compress(self.named, wanted)))


@dataclass
class Head:
    """Weights have a column for each label."""

    labels: list[str]
    bias: Floats
    centres: dict[str, Floats]
    dense: dict[str, Floats]
    names: dict[str, int]  # each named feature's row of `named`
    named: Floats

    @classmethod
    def train(
        cls,
        rows: Rows,
        truths: Sequence[str],
        documents: Sequence[Hashable],
        *,
        dense_penalty: float = 1.0,
        named_penalty: float = 30.0,
    ) -> tuple[Self, Floats]:
        """The head, and each case's probabilities from weights that were fitted without its document.

        It takes two cases or more. `dense_penalty` is for each column of a view, once that has unit variance.
        """
        from sklearn.linear_model import Ridge

        labels, codes = np.unique(truths, return_inverse=True)
        targets, folds = np.eye(len(labels), dtype=np.float32)[codes], _folds(documents)
        uses = Counter(chain.from_iterable(rows.named))
        names = {name: row for row, name in enumerate(sorted(n for n, count in uses.items() if count >= MIN_USES))}
        centres, weights, scores = {}, [], []
        for name, matrix in rows.dense.items():
            standard, centres[name], spread = _standardised(matrix)
            ridge = Ridge(dense_penalty * matrix.shape[1], copy_X=False)
            own, held_out = _fitted(ridge, standard, targets, folds)
            weights.append(own / spread[:, None])
            scores.append(held_out)
        own, held_out = _fitted(Ridge(named_penalty, tol=1e-3), _matrix(rows.named, names), targets, folds)
        scales, bias = _calibrated(stacked := np.array([*scores, held_out]), targets)
        dense = {name: each * scale for name, each, scale in zip(centres, weights, scales, strict=False)}
        head = cls(labels.tolist(), bias, centres, dense, names, own[: len(names)] * scales[-1])
        return head, softmax(bias + (stacked * scales[:, None]).sum(axis=0))

    @classmethod
    def logistic(cls, dense: Mapping[str, Floats], truths: Sequence[str]) -> Self:
        """One logistic regression over all the views, for many cases with few columns."""
        from sklearn.linear_model import LogisticRegression

        matrix, centre, spread = _standardised(np.hstack([*dense.values()]))
        model = LogisticRegression(C=0.1, max_iter=1000, tol=1e-3).fit(matrix, truths)
        weights, bias = model.coef_.T / spread[:, None], model.intercept_
        if len(model.classes_) == 2:  # then it has only the second label's column
            weights, bias = np.column_stack([0 * weights, weights]), np.append(0, bias)
        ends = np.cumsum([own.shape[1] for own in dense.values()])[:-1]
        centres, parts = (dict(zip(dense, np.split(own, ends), strict=True)) for own in (centre, weights))
        return cls(model.classes_.tolist(), bias, centres, parts, {}, np.empty((0, len(bias))))

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        centres, dense = ({name: np.array(own) for name, own in data[key].items()} for key in ("centres", "dense"))
        names = {name: row for row, name in enumerate(data["named"])}
        named = np.array([*data["named"].values()]).reshape(len(names), len(data["labels"]))
        return cls(data["labels"], np.array(data["bias"]), centres, dense, names, named)

    def to_data(self) -> dict[str, Any]:
        return {
            "labels": self.labels,
            "bias": self.bias.tolist(),
            "centres": {name: _rounded(own) for name, own in self.centres.items()},
            "dense": {name: _rounded(own) for name, own in self.dense.items()},
            "named": dict(zip(self.names, _rounded(self.named), strict=True)),
        }

    def probabilities(self, rows: Rows) -> Floats:
        """A row for each case, and a column for each of `labels`."""
        scores = np.tile(self.bias, (len(rows.named), 1)) + sum(self._views(rows).values())
        for case, own in enumerate(rows.named):
            scores[case] += self.named[[self.names[name] for name in own if name in self.names]].sum(axis=0)
        return softmax(scores)

    def answers(self, rows: Rows) -> list[Answer]:
        return [Answer(self.labels[own.argmax()], float(own.max())) for own in self.probabilities(rows)]

    def speaking_for(self, rows: Rows, labels: Sequence[str]) -> Iterator[list[str]]:
        """For each case, the views and features that raise its label above the others most, the strongest first."""
        views = self._views(rows)
        for case, (own, label) in enumerate(zip(rows.named, labels, strict=True)):
            known, column = [name for name in own if name in self.names], self.labels.index(label)
            parts = np.vstack([*(view[case] for view in views.values()), self.named[[self.names[n] for n in known]]])
            gains, names = parts[:, column] - parts.mean(axis=1), [*views, *known]
            yield [names[part] for part in np.argsort(-gains)[:REASONS] if gains[part] > 0]

    def reasons(self, rows: Rows, answers: Sequence[Answer]) -> list[str]:
        labels = [answer.label for answer in answers]
        return [reason(label, names) for label, names in zip(labels, self.speaking_for(rows, labels), strict=True)]

    def telling_features(self) -> list[Feature]:
        """Only named features: a vector's columns mean nothing to a reader."""
        stored = self.named.round(DIGITS)
        gains = stored - stored.mean(axis=1, keepdims=True)
        found = zip(self.names, gains.argmax(axis=1).tolist(), gains.max(axis=1).tolist(), strict=True)
        features = (Feature(name, self.labels[column], gain) for name, column, gain in found if gain > 0)
        return sorted(features, key=lambda feature: -feature.weight)

    def _views(self, rows: Rows) -> dict[str, Floats]:
        return {name: (rows.dense[name] - self.centres[name]) @ weights for name, weights in self.dense.items()}


def reason(label: str, names: Sequence[str]) -> str:
    return f"For {label}: {'; '.join(names)}." if names else f"Too little speaks against {label}."


def softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def _rounded(numbers: Floats) -> list[Any]:
    return numbers.astype(np.float64).round(DIGITS).tolist()


def _standardised(matrix: Floats) -> tuple[Floats, Floats, Floats]:
    """With each column's mean and spread. A constant column becomes 0."""
    matrix = np.asarray(matrix, dtype=np.float32)
    centre = matrix.mean(axis=0, dtype=np.float64).astype(np.float32)
    spread = (centred := matrix - centre).std(axis=0)
    spread[spread < 1e-4] = np.inf
    return centred / spread, centre, spread


def _folds(documents: Sequence[Hashable]) -> NDArray[np.intp]:
    """Whole documents are dealt in turn. Too few of those, and the cases are."""
    places = {document: place for place, document in enumerate(dict.fromkeys(documents))}
    return np.array([places[own] for own in documents] if len(places) >= FOLDS else range(len(documents))) % FOLDS


def _matrix(named: Sequence[Sequence[str]], names: Mapping[str, int]) -> Any:
    """It has one column too many, as a regression needs at least one."""
    from scipy.sparse import csr_array

    columns = [[names[name] for name in own if name in names] for own in named]
    ends, flat = np.cumsum([0, *map(len, columns)]), np.fromiter(chain.from_iterable(columns), dtype=np.int32)
    return csr_array((np.ones(len(flat)), flat, ends), shape=(len(named), len(names) + 1))


def _fitted(ridge: Any, matrix: Any, targets: Floats, folds: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """The mean of the folds' weights, and the held-out scores.

    Those leave out the intercept, which leans away from whichever label the held-out fold has most of.
    """
    weights, scores = [], np.zeros(targets.shape)
    for fold in np.unique(folds):
        held = folds == fold
        weights.append(ridge.fit(matrix[~held], targets[~held]).coef_.reshape(targets.shape[1], -1).T)
        scores[held] = matrix[held] @ weights[-1]
    return np.mean(weights, axis=0), scores


def _calibrated(scores: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """The likeliest scale for each view and label, and bias for each label. No scale turns a view's evidence round."""
    from scipy.optimize import minimize

    views, cases, labels = scores.shape
    usual = np.vstack([np.full((views, labels), USUAL_SCALE / views**0.5), np.log(targets.mean(axis=0))]).ravel()
    means = scores.mean(axis=1, keepdims=True)
    inputs = np.concatenate([scores - means, np.ones((1, cases, labels))])

    def loss(flat: Floats) -> tuple[float, Floats]:
        given, away = softmax(np.einsum("vcl,vl->cl", inputs, flat.reshape(-1, labels))), flat - usual
        slope = np.einsum("vcl,cl->vl", inputs, given - targets).ravel()
        return PULL * away @ away - np.log((given * targets).sum(axis=1) + 1e-12).sum(), 2 * PULL * away + slope

    bounds = [(LEAST_SCALE, None)] * (views * labels) + [(None, None)] * labels
    found = minimize(loss, usual, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-6).x.reshape(-1, labels)
    return found[:-1], found[-1] - (found[:-1] * means[:, 0]).sum(axis=0)
