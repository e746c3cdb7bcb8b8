"""Print the figures of docs/swsd.md, from the research data in SUBJSITE_TEST_DATA. It takes about six minutes."""

import os
import random
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.experiments import SENSE_CORPORA
from classifiers.algorithms.allwords.dictionary import Sense, Word, read_senses
from classifiers.algorithms.allwords.glossary import Glossary
from classifiers.algorithms.allwords.model import AllWords, document_folds
from classifiers.algorithms.allwords.starter import starter, tagged_uses, wordnet_labels
from classifiers.algorithms.scores import Tally
from classifiers.algorithms.significance import mcnemar
from classifiers.algorithms.swsd import Example, WordModel, ambiguous_words
from corpora.formats import read_corpus
from corpora.formats.report import Report
from corpora.records import OBJECTIVE, SUBJECTIVE
from lexicon.senses.names import LABELS, B
from lexicon.senses.wordnet import WordNet

SEMCOR = "semcor"
SAMPLE, WORD_FOLDS, FIRST_TAGS, DRAWS = 500, 5, (0, 1, 3, 10), 5
Answers = dict[str, dict[int, str]]  # by method, then by the example's id


def for_tuning(example: Example) -> bool:
    """The settings were chosen on SemCor's tags of a third of the lemmas."""
    return example.corpus == SEMCOR and zlib.crc32(example.use.word.encode()) % 3 == 0


def read_examples(data: Path) -> Iterator[Example]:
    for name, path in SENSE_CORPORA.items():
        own = [use._replace(corpus=name) for use in tagged_uses(read_corpus(data / path, Report()))]
        if name != "senseval":
            yield from own
            continue
        for word in ("hard", "interest"):
            uses = sorted((use for use in own if use.use.word == word), key=lambda use: use.document)
            yield from random.Random(0).sample(uses, SAMPLE)


def show(title: str, examples: Sequence[Example], answers: Answers) -> None:
    """p is against the first method."""
    print(f"{title}: {len(examples)} tags of {len({(e.use.word, e.pos) for e in examples})} words")
    first = None
    for method, own in answers.items():
        tally, right = Tally(), [own[id(example)] == example.label for example in examples]
        for example in examples:
            tally.add(example.document, example.label, own[id(example)])
        first, (low, high) = first or right, tally.scores()["accuracy_interval"]
        p = mcnemar(first, right).p
        print(
            f"  {method}: {sum(right) / len(right):.3f} ({low:.3f}–{high:.3f}), "
            f"error ratio {right.count(False) / first.count(False):.3f}, p {p}"
        )


def with_tags(examples: Sequence[Example]) -> None:
    """The start is the glossary alone, without WordNet's ranks, so that nothing has seen a scored document."""
    words, base = ambiguous_words(examples), AllWords(starter().model.glossary)
    answers: Answers = {"paper": {}, "encoder": {}, "each word's commonest label": {}}
    for training, test in document_folds(examples, seed=0):
        model, held = base.taught(training), {example.document for example in test}
        for own in words.values():
            if scored := [e for e in own if e.document in held and not for_tuning(e)]:
                rest = [example for example in own if example.document not in held]
                paper = WordModel.train(rest) if rest else WordModel({}, -1, [], [])
                [(commonest, _)] = Counter(example.label for example in own).most_common(1)
                for e in scored:
                    for method, answer in zip(
                        answers, (paper.label(e.use), model.outcome(e).answer, commonest), strict=True
                    ):
                        answers[method][id(e)] = answer
    scored = [example for example in examples if id(example) in answers["paper"]]
    show("With tags", scored, answers)
    for name in SENSE_CORPORA:
        show(f"With tags, {name}", [example for example in scored if example.corpus == name], answers)


def held_out(examples: Sequence[Example], senses: Mapping[Word, Sequence[Sense]]) -> None:
    """A lemma's tags and its senses' labels are all withheld. Only the first-sense baseline is given the labels."""
    examples, labels = [example for example in examples if example.corpus != "senseval"], wordnet_labels()
    lemmas, words = sorted({lemma for lemma, _ in senses}), ambiguous_words(examples)
    answers: Answers = {"first sense": {}, "encoder": {}, "encoder, word not listed": {}}
    curve = {count: Counter[str]() for count in FIRST_TAGS}
    for held in (set(lemmas[fold::WORD_FOLDS]) for fold in range(WORD_FOLDS)):
        glossary = Glossary.train(senses, {name: label for name, label in labels.items() if name.lemma not in held})
        others = [e for e in examples if e.corpus == SEMCOR and e.use.word not in held]
        model = AllWords(glossary, by_rank=True).taught(others)
        for own in (own for own in words.values() if own[0].use.word in held):
            own = [example for example in own if not for_tuning(example) and (example.use.word, example.pos) in senses]
            for e in own:
                first = next(label for sense in senses[e.use.word, e.pos] if (label := labels[sense.name]) != B)
                unlisted = model.outcome(e._replace(use=e.use._replace(word=""))).answer
                for method, answer in zip(answers, (LABELS[first], model.outcome(e).answer, unlisted), strict=True):
                    answers[method][id(e)] = answer
            first_tags(model, own, curve)
    scored = [example for example in examples if id(example) in answers["encoder"]]
    answers |= {f"always {label}": dict.fromkeys(map(id, scored), label) for label in (OBJECTIVE, SUBJECTIVE)}
    show("Held-out words", scored, answers)
    show("Held-out words, senseval-2", [example for example in scored if example.corpus != SEMCOR], answers)
    for count, own in curve.items():
        paper = f", paper {own['paper'] / own['cases']:.3f}" if count else ""
        print(f"{count} tags, {own['words']} words, {own['cases']} answers: {own['encoder'] / own['cases']:.3f}{paper}")


def first_tags(model: AllWords, own: Sequence[Example], curve: Mapping[int, Counter[str]]) -> None:
    """Tags are drawn from half of a word's documents, and the other half is scored."""
    half = set(sorted({example.document for example in own})[::2])
    pool, test = [e for e in own if e.document in half], [e for e in own if e.document not in half]
    if len(pool) < max(FIRST_TAGS) or not test:
        return
    for count, counts in curve.items():
        counts["words"] += 1
        for draw in range(DRAWS):
            tags = random.Random(draw).sample(pool, max(FIRST_TAGS))[:count]
            taught, paper = model.taught(tags), WordModel.train(tags) if tags else None
            counts.update(cases=len(test), encoder=sum(taught.outcome(e).answer == e.label for e in test))
            counts["paper"] += sum(paper.label(e.use) == e.label for e in test) if paper else 0


def main() -> None:
    data = Path(os.environ["SUBJSITE_TEST_DATA"])
    examples, wordnet = list(read_examples(data)), WordNet(data / "nltk_data/corpora/wordnet.zip")
    with_tags(examples)
    held_out(examples, read_senses(wordnet, {(name.lemma, name.pos) for name in wordnet_labels()}))


if __name__ == "__main__":
    main()
