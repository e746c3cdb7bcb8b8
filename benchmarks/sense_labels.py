"""Compare the starter's model-labelled sense labels with Pattern's sense scores, and count the Senseval-2 tags covered.

    python benchmarks/sense_labels.py DATA

DATA is the folder of test data. The threshold was fixed before the scores were read. They changed no label.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

from lxml import etree
from scipy.stats import bootstrap
from sklearn.metrics import accuracy_score, cohen_kappa_score, roc_auc_score

from corpora.formats import read_corpus
from corpora.formats.report import Report
from corpora.formats.senses import PARTS_OF_SPEECH
from lexicon.senses.names import B, Name, S, starter_senses
from lexicon.senses.wordnet import WordNet

THRESHOLD = 0.5  # a score from here up counts as S


def pattern_scores(path: Path) -> dict[tuple[str, str, int], float]:
    """By word, part of speech and synset. Pattern lists some senses twice."""
    scores = defaultdict(list)
    for word in etree.parse(path).iter("word"):
        if synset := word.get("wordnet_id"):
            pos, offset = synset.split("-")
            scores[word.get("form", ""), PARTS_OF_SPEECH[pos], int(offset)].append(float(word.get("subjectivity", "")))
    return {sense: mean(values) for sense, values in scores.items()}


def compare_with_pattern(data: Path) -> None:
    wordnet = WordNet(data / "nltk_data/corpora/wordnet.zip")
    scores, pairs = pattern_scores(data / "lexicons/pattern-sense-scores.xml"), []
    for name, (pos, label) in starter_senses().items():
        if name.pos and (sense := (name.lemma, pos, wordnet.names(name.lemma)[name])) in scores:
            pairs.append((label, scores[sense]))
    for label, count in Counter(label for label, _ in pairs).items():
        print(f"{label}: {count} senses have a score, on average {mean(s for own, s in pairs if own == label):.2f}")
    ours, theirs = zip(*((label == S, score) for label, score in pairs if label != B), strict=True)
    cut = [score >= THRESHOLD for score in theirs]
    print(f"Without B: n = {len(ours)}; (we say S, Pattern says S): {dict(Counter(zip(ours, cut, strict=True)))}")
    measures = {"agreement": (accuracy_score, cut), "kappa": (cohen_kappa_score, cut), "AUC": (roc_auc_score, theirs)}
    for title, (measure, other) in measures.items():
        low, high = bootstrap((ours, other), measure, paired=True, n_resamples=1000, rng=0).confidence_interval
        print(f"{title}: {measure(ours, other):.3f} (95% interval {low:.2f} to {high:.2f})")


def count_senseval(data: Path) -> None:
    labels = starter_senses()
    words = {(name.lemma, pos) for name, (pos, _) in labels.items()}
    tags = [tag.attributes for record in read_corpus(data / "senseval-2", Report()) for tag in record.annotations]
    ours = [tag for tag in tags if (tag["lemma"], tag["pos"]) in words]
    print(f"Senseval-2: {len(ours):,} of {len(tags):,} tags are of {len({t['lemma'] for t in ours})} labelled words")
    outcomes: Counter[str] = Counter()
    missing: Counter[str] = Counter()
    for tag in ours:
        names = [Name.of(key) for key in tag["key"].split()]
        found = {labels[name].label for name in names if name in labels}
        outcomes["+".join(sorted(found)) or "no labelled key"] += 1
        missing.update(name.key for name in names if name.lemma == tag["lemma"] and name not in labels)
    print("Tags by the labels of their keys:", dict(outcomes.most_common()))
    print("Keys of these words that WordNet 3.0 lacks:", dict(missing))


if __name__ == "__main__":
    compare_with_pattern(Path(sys.argv[1]))
    count_senseval(Path(sys.argv[1]))
