"""The features of Riloff, Wiebe and Wilson (2003), sections 4.1 to 4.3. A stem is the parser's lemma."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from classifiers.algorithms.resources import Resources
from classifiers.algorithms.sentences.batch import Batch, Sentence
from classifiers.algorithms.sentences.margins import Floats, Mask, Numbers
from classifiers.algorithms.sentences.odds import Column, three_valued
from classifiers.algorithms.sentences.sets import WordSets
from classifiers.algorithms.tasks import Case
from corpora.records import OBJECTIVE
from corpora.text.parse import Parse

SUBJNOUN, WBO, MANUAL, DISCOURSE = "subjnoun", "wbo", "manual", "discourse"
FEATURE_SETS = {WBO: "WBO", SUBJNOUN: "SubjNoun", MANUAL: "manual", DISCOURSE: "discourse"}
MIN_USES, SUBJECTIVE_LIFT, OBJECTIVE_SHARE, SPREAD = 7, 1.25, 0.5, 1.3
LEVELS = ("low", "medium", "high")
WORDS, STEMS, STEMS_OUTSIDE_SETS, IN_SETS = "words", "stems", "stems outside sets", "spans in sets"
PARTS_OF_SPEECH = ("pronouns", "adjectives", "numbers", "modals other than “will”", "adverbs other than “not”")
_BY_TAG = dict(zip(("PR", "JJ", "CD", "MD", "RB"), PARTS_OF_SPEECH, strict=True)) | {"WP": PARTS_OF_SPEECH[0]}
_EXCEPTIONS = {"will", "'ll", "wo", "not", "n't"}


def parts_of_speech(parse: Parse, tokens: range) -> Counter[str]:
    found = ((_BY_TAG.get(parse.tags[token][:2]), parse.words[token]) for token in tokens)
    return Counter(part for part, word in found if part and word not in _EXCEPTIONS)


def cases_of(parse: Parse, sets: WordSets, resources: Resources) -> list[Case]:
    """A word that the sense model calls objective counts for no set."""
    cases = []
    for index, (tokens, found) in enumerate(zip(parse.sentence_tokens(), sets.found(parse), strict=True)):
        if not tokens:
            continue
        counts, dropped = parts_of_speech(parse, tokens), Counter[str]()
        for match, names in found:
            (dropped if resources.sense(parse, match) == OBJECTIVE else counts).update((IN_SETS, *names))
        covered = {token for match, _ in found for token in range(match.first, match.last)}
        terms: dict[str, Sequence[str]] = {
            WORDS: list(dict.fromkeys(parse.words[tokens.start : tokens.stop])),
            STEMS: parse.lemmas[tokens.start : tokens.stop],
            STEMS_OUTSIDE_SETS: [parse.lemmas[token] for token in tokens if token not in covered],
        }
        cases.append(
            Case(index, tokens.start, tokens.stop, Sentence(counts, terms, counts + dropped if dropped else None))
        )
    return cases


class Norms(NamedTuple):
    """What the features take from the training sentences."""

    subjective_stems: frozenset[str]
    objective_stems: frozenset[str]
    means: dict[str, float]

    @classmethod
    def train(cls, batch: Batch, subjective: Mask, objective: Mask) -> Self:
        stems = batch.terms(STEMS)
        yes, no = stems.uses_in(subjective), stems.uses_in(objective)
        uses = yes + no
        frequent = uses >= MIN_USES
        norms = cls(
            stems.named(frequent & (yes * uses.sum() >= SUBJECTIVE_LIFT * yes.sum() * uses)),
            stems.named(frequent & (no >= OBJECTIVE_SHARE * uses)),
            {},
        )
        measures = norms._measures(batch).items()
        return norms._replace(means={name: float(own[subjective | objective].mean()) for name, own in measures})

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(frozenset(data["subjective_stems"]), frozenset(data["objective_stems"]), data["means"])

    def to_data(self) -> dict[str, Any]:
        return {name: own if name == "means" else sorted(own) for name, own in self._asdict().items()}

    def columns(self, batch: Batch, sets: WordSets) -> dict[str, list[Column]]:
        """By feature set."""
        stems = batch.terms(STEMS)
        return {
            WBO: [
                three_valued("subjective stems", stems.uses_of(self.subjective_stems)),
                three_valued("objective stems", stems.uses_of(self.objective_stems)),
                *(Column(part, ("none", "some"), np.minimum(batch.count(part), 1)) for part in PARTS_OF_SPEECH),
            ],
            SUBJNOUN: [three_valued(name, batch.count(name)) for name in sets.nouns],
            MANUAL: [three_valued(name, batch.count(name)) for name in sets.manual],
            DISCOURSE: list(self._discourse(batch)),
        }

    def _discourse(self, batch: Batch) -> Iterator[Column]:
        levels = {name: levels_of(own, self.means[name]) for name, own in self._measures(batch).items()}
        yield Column("sentence length", LEVELS, levels.pop("length"))
        for kind, own in levels.items():
            for side, step in (("previous", -1), ("next", 1)):
                codes = batch.beside(own, step, absent=len(LEVELS))
                yield Column(f"{kind} clues in the {side} sentence", (*LEVELS, "no such sentence"), codes)

    def _measures(self, batch: Batch) -> dict[str, Floats]:
        """Each sentence's length and its two clue rates. A word that is in several sets is one clue."""
        stems = batch.terms(STEMS)
        clues = batch.count(IN_SETS) + batch.terms(STEMS_OUTSIDE_SETS).uses_of(self.subjective_stems)
        return {
            "length": stems.lengths.astype(np.float64),
            "subjective": clues / stems.lengths,
            "objective": stems.uses_of(self.objective_stems) / stems.lengths,
        }


def levels_of(values: Floats, mean: float) -> Numbers:
    return np.select([values <= mean / SPREAD, values >= mean * SPREAD], [0, 2], 1)
