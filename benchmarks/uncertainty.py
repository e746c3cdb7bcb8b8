"""Simulate labelling whole documents in the queue's least-certain-first order, and in random order.

    python benchmarks/uncertainty.py PROJECT/CORPUS LEXICON[,LEXICON] SUBSET SCORED_SUBSET [RUNS]

It reads an analysed corpus in SUBJSITE_HOME. Each run holds out another fifth of SCORED_SUBSET, and labels the rest of
SUBSET. Both orders start from the same random documents. The `default` sentence learner is trained again at each
budget, and then orders what is left. The order has no settings, so nothing was tuned.
"""

import os
import random
import sys
from collections.abc import Iterator, Sequence

import django
import numpy as np
from scipy import stats

from classifiers.algorithms.curves import FOLDS, labels_in
from classifiers.algorithms.learning import Learner, Sheet, folds_of, outcomes_of
from classifiers.algorithms.uncertainty import least_certain_first

BUDGETS = (250, 500, 750, 1000, 1500, 2000, 3000)  # labelled sentences


def labelling(learner: Learner, pool: list[Sheet], test: list[Sheet], *, by_model: bool) -> Iterator[tuple[int, float]]:
    """The sentences labelled and the accuracy, once each budget is reached."""
    labelled, waiting = list[Sheet](), list(pool)
    for budget in BUDGETS:
        if by_model and labelled:
            answers = ((n, own.rounded) for n, sheet in enumerate(waiting) for own in learner.answers(sheet.cases))
            waiting = [waiting[n] for n in least_certain_first(answers)]
        while labels_in(labelled) < budget:
            labelled.append(waiting.pop(0))
        learner.fit(labelled)
        yield labels_in(labelled), np.mean([own.truth == own.answer.label for own in outcomes_of(learner, test)])


def simulate(learner: Learner, sheets: Sequence[Sheet], runs: int) -> Iterator[np.ndarray]:
    """For each run, the accuracy at each budget in random order, and then in the model's."""
    for run in range(runs):
        pool, test = folds_of(sheets, FOLDS, seed=run // FOLDS)[run % FOLDS]
        random.Random(run).shuffle(pool)
        curves = (zip(*labelling(learner, pool, test, by_model=own), strict=True) for own in (False, True))
        # The last document overshoots a budget, by more if it is long.
        yield np.array([np.interp(BUDGETS, sizes, accuracies) for sizes, accuracies in curves])


def needed(curve: np.ndarray, accuracy: float) -> float:
    """The labels with which a curve first reaches an accuracy. Infinite if it never does."""
    if not (reached := np.flatnonzero(curve >= accuracy)).size:
        return np.inf
    around = slice(max(reached[0] - 1, 0), reached[0] + 1)
    return float(np.interp(accuracy, curve[around], BUDGETS[around]))


def report(runs: np.ndarray) -> None:
    def saved(chosen: np.ndarray, step: int) -> float:
        at_random, by_model = chosen.mean(axis=0)
        return needed(at_random, at_random[step]) - needed(by_model, at_random[step])

    samples = runs[np.random.default_rng(0).integers(len(runs), size=(1000, len(runs)))]
    print(f"{len(runs)} runs. Ranges are 95% intervals over runs. -inf: not reached within {BUDGETS[-1]:,} sentences.")
    print("| Labelled sentences | Random | Least certain first | Difference | Sentences saved |")
    for step, budget in list(enumerate(BUDGETS))[1:]:
        at_random, by_model = runs[:, :, step].T
        low, high = stats.ttest_rel(by_model, at_random).confidence_interval()
        least, most = np.quantile([saved(own, step) for own in samples], (0.025, 0.975), method="nearest")
        print(
            f"| {budget:,} | {at_random.mean():.3f} | {by_model.mean():.3f} | {(by_model - at_random).mean():+.3f} "
            f"[{low:+.3f}, {high:+.3f}] | {saved(runs, step):,.0f} [{least:,.0f}, {most:,.0f}] |"
        )


def main(address: str, lexicons: str, subset: str, scored_subset: str, runs: str = "5") -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "subjsite.settings")
    django.setup()
    from classifiers.texts import resources_of, texts_from
    from classifiers.versions import METHODS, learner_class
    from corpora.analysis import parses_of
    from corpora.records import SENTENCE
    from corpora.reference import Reference
    from corpora.selection import Selection
    from lexicon.lexicons import lexicons_named
    from subjsite.accounts.projects import project_named, split_address

    slug, corpus = split_address(address)
    project = project_named(slug)
    chosen, scored = (Selection.named(project, [corpus], [name]) for name in (subset, scored_subset))
    ids, scored_ids = ({*own.documents().values_list("pk", flat=True)} for own in (chosen, scored))
    texts = texts_from(Reference(chosen.corpora), parses_of(sorted(ids)), ids - scored_ids)
    learner = learner_class(SENTENCE, next(iter(METHODS[SENTENCE])))(
        resources_of(lexicons_named(project, lexicons.split(",")))
    )
    sheets = [sheet for sheet in map(learner.sheet, texts) if any(sheet.truths)]
    report(np.array(list(simulate(learner, sheets, int(runs)))))


if __name__ == "__main__":
    main(*sys.argv[1:])
