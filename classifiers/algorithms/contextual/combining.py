"""The learned ways to combine a clue's sense with a contextual classifier (Akkaya and others 2011)."""

from collections.abc import Sequence

from classifiers.algorithms.contextual.features import ClueUse
from classifiers.algorithms.contextual.learners import answer_of, boosted
from classifiers.algorithms.contextual.sense_rules import Trial
from classifiers.algorithms.learning import Answer
from corpora.records import SUBJECTIVE


class Extended:
    """EXT: the first step is trained again, and a clue with a sense also has it and the other-clue flag as features."""

    def __init__(self, examples: Sequence[tuple[ClueUse, str]]) -> None:
        self._booster = boosted([self._row(use) for use, _ in examples], [truth for _, truth in examples])

    def answer(self, use: ClueUse, first: Answer) -> Answer:
        return answer_of(self._booster, self._row(use)) if use.sense else first

    @staticmethod
    def _row(use: ClueUse) -> tuple[str, ...]:
        if not use.sense:
            return use.polar
        return (*use.polar, f"its sense is {use.sense}", "near another clue" if use.accompanied else "near no clue")


class Merger:
    """MERGER: a linear SVM on the sense, the first step's label and confidence, and the other-clue flag.

    It leaves every answer as it is unless the trials have both labels.
    """

    def __init__(self, trials: Sequence[Trial]) -> None:
        from sklearn.svm import LinearSVC

        self._labels = sorted({trial.truth for trial in trials})
        if len(self._labels) == 2:
            rows = [self._row(trial.use, trial.answer) for trial in trials]
            self._svm = LinearSVC(C=1, dual=False).fit(rows, [trial.truth for trial in trials])

    def answer(self, use: ClueUse, first: Answer) -> Answer:
        if not use.sense or len(self._labels) < 2:
            return first
        return Answer(str(self._svm.predict([self._row(use, first)])[0]))

    def _row(self, use: ClueUse, first: Answer) -> list[float]:
        """The confidence is signed, as it speaks for one label or the other."""
        side = 1 if first.label == self._labels[0] else -1
        return [use.sense == SUBJECTIVE, side > 0, side * (2 * (first.confidence or 0) - 1), use.accompanied]
