"""Simulate tagging a word's uses in the concordance's informative order, in corpus order and at random.

    python benchmarks/tagging_order.py senseval.zip [hard]

The gold tags are the corpus's senses, collapsed by the starter's model-labelled sense labels. Each run holds out a
third of the uses. The learner that is scored, a linear SVM on the words by position, is not the order's own model.
The order's settings were chosen on "hard".
"""

import random
import sys
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import accuracy_score, balanced_accuracy_score
from sklearn.svm import LinearSVC

from corpora.formats import read_corpus
from corpora.formats.report import Report
from lexicon.algorithms.informativeness import Use, most_informative
from lexicon.concordance.finding import in_context
from lexicon.senses.names import Name, S, starter_senses

RUNS, BUDGETS, WINDOW = 20, (20, 50, 100, 200), 3
REORDER_AFTER = 5  # as the page does


def uses_of(path: Path, word: str) -> tuple[list[Use], list[bool]]:
    tags = [
        (r.text, tag) for r in read_corpus(path, Report()) for tag in r.annotations if tag.attributes["lemma"] == word
    ]
    uses = [in_context(text, tag.start, tag.end) for text, tag in tags]
    return uses, [starter_senses()[Name.of(tag.attributes["key"], word)].label == S for _, tag in tags]


def window(use: Use) -> dict[str, str]:
    left, match, right = (part.lower().split() for part in use)
    near = {f"-{i}": word for i, word in enumerate(left[::-1][:WINDOW])}
    return near | {f"+{i}": word for i, word in enumerate(right[:WINDOW])} | {"word": " ".join(match)}


def informative(pool: list[int], uses: list[Use], gold: list[bool]) -> list[int]:
    tags: dict[int, bool] = {}
    while len(tags) < max(BUDGETS):
        tags |= {i: gold[pool[i]] for i in most_informative([uses[use] for use in pool], tags)[:REORDER_AFTER]}
    return [pool[i] for i in tags]


def main(path: str, word: str = "interest") -> None:
    uses, gold = uses_of(Path(path), word)
    features, truth = DictVectorizer().fit_transform(map(window, uses)), np.array(gold)
    features.indices, features.indptr = features.indices.astype(np.int32), features.indptr.astype(np.int32)
    print(f"{word}: {len(uses):,} uses, majority {max(truth.mean(), 1 - truth.mean()):.3f}, {RUNS} runs")
    scores: dict[tuple[int, str], list[tuple[float, float]]] = {}
    for run in range(RUNS):
        shuffled = random.Random(run).sample(range(len(uses)), len(uses))
        test, pool = shuffled[: len(uses) // 3], shuffled[len(uses) // 3 :]
        orders = {"corpus": sorted(pool), "random": pool, "informative": informative(sorted(pool), uses, gold)}
        for budget in BUDGETS:
            for name, order in orders.items():
                seen = order[:budget]
                learner = LinearSVC(random_state=0) if len(set(truth[seen])) > 1 else DummyClassifier()
                guesses = learner.fit(features[seen], truth[seen]).predict(features[test])
                both = accuracy_score(truth[test], guesses), balanced_accuracy_score(truth[test], guesses)
                scores.setdefault((budget, name), []).append(both)
    print("tags  order        accuracy       balanced accuracy, each with a 95% interval over the runs")
    for (budget, name), runs in scores.items():
        margins = stats.t.ppf(0.975, RUNS - 1) * stats.sem(runs)
        cells = (f"{mean:.3f} ± {margin:.3f}" for mean, margin in zip(np.mean(runs, axis=0), margins, strict=True))
        print(f"{budget:4}  {name:11}", *cells, sep="  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
