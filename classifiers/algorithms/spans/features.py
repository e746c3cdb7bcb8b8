"""What is known of each token before any label is seen, and how its surroundings are put beside it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, product

import numpy as np

from classifiers.algorithms.encoded.voices import quoted
from classifiers.algorithms.resources import Resources
from corpora.records import OBJECTIVE, SUBJECTIVE
from corpora.text.parse import Parse
from corpora.text.vectors import Vectors, sentence_vectors
from lexicon.clues import POLARITIES, STRENGTHS, WEAK, Clue, Matcher, Word
from lexicon.word_classes import CLASSES, INTENSIFIERS, NEGATORS, THEMES, role_of

QUOTED = "quoted"
# A stored model has a weight for each of these, by position. Its neighbours see those of a token that are SHARED.
MAIN_TAGS = "PUNCT VERB NOUN PROPN ADJ ADP DET AUX PRON"
SHARED = (*STRENGTHS, "positive", "negative", NEGATORS, INTENSIFIERS, QUOTED, *MAIN_TAGS.split(), "has ccomp")
OTHER_TAGS = "ADV CCONJ SCONJ NUM PART MD VB VBD VBG VBN VBZ JJR JJS NNS PRP$ TO , . HYPH"
RELATIONS = "ROOT nsubj dobj pobj amod advmod compound ccomp xcomp acomp attr conj advcl relcl neg prep aux poss"
CHILDREN = [f"has {relation}" for relation in ("nsubj", "dobj", "xcomp", "neg", "acl", "poss", "aux", "advmod")]
OWN = (*POLARITIES, SUBJECTIVE, OBJECTIVE, *CLASSES, *THEMES, *OTHER_TAGS.split(), *RELATIONS.split(), *CHILDREN)
COLUMNS = {name: column for column, name in enumerate(dict.fromkeys([*SHARED, *OWN]))}
NEAR = 5  # tokens on each side


class Lookup:
    """What the lexicon and the sense model say of each token."""

    def __init__(self, resources: Resources) -> None:
        self._resources, self._roles = resources, defaultdict[tuple[Word, ...], set[str]](set)
        for name, clues in resources.sets.items():
            if (role := name if name in THEMES else role_of(name)) and role in COLUMNS:
                for clue in clues:
                    self._roles[clue.words].add(role)
        self._classes = Matcher(Clue(words, WEAK) for words in self._roles)

    def names(self, parse: Parse) -> Iterator[tuple[int, str]]:
        for match in chain(*self._resources.matcher.matches(parse)):
            names = match.clue.strength, match.clue.polarity, self._resources.sense(parse, match) or ""
            yield from product(range(match.first, match.last), names)
        for match in chain(*self._classes.matches(parse)):
            for clue in self._classes.rivals(parse, match):
                yield from product(range(match.first, match.last), self._roles[clue.words])


class Tokens:
    """A parse that has tokens, with a row of `marks` for each."""

    def __init__(self, parse: Parse, lookup: Lookup) -> None:
        self.parse, self.marks = parse, np.zeros((len(parse), len(COLUMNS)), dtype=bool)
        children = [(head, f"has {dep}") for head, dep in zip(parse.heads, parse.deps, strict=True)]
        quotes = [(token, QUOTED) for tokens in parse.sentence_tokens() for token in quoted(parse, tokens)]
        named = chain(*map(enumerate, (parse.pos, parse.tags, parse.deps)), children, quotes)
        for token, name in chain(named, lookup.names(parse)):
            if name in COLUMNS:
                self.marks[token, COLUMNS[name]] = True

    def vectors(self) -> Vectors:
        return np.concatenate([sentence_vectors(self.parse, i) for i in range(len(self.parse.sentences))])

    def surroundings(self, own: Vectors) -> list[np.ndarray]:
        """A token's row, and those of its neighbours, its head, its dependants, its sentence and its text."""
        size, breaks, heads = len(own), np.array(self.parse.breaks), np.array(self.parse.heads)
        index, padded = np.arange(size), np.vstack([own, np.zeros_like(own[0])])
        firsts, lasts = (np.repeat(ends, np.diff(breaks)) for ends in (breaks[:-1], breaks[1:]))
        beside = [np.where((firsts <= index + by) & (index + by < lasts), index + by, size) for by in (-2, -1, 1, 2)]
        above = np.append(np.where(heads == index, size, heads), size)
        below = np.zeros_like(padded)
        np.add.at(below, above[:-1], own)
        sums = np.cumsum(np.vstack([padded[-1], own]), axis=0, dtype=np.float64)
        stretches = [(np.maximum(index - NEAR, firsts), index), (index + 1, np.minimum(index + 1 + NEAR, lasts))]
        means = [(sums[b] - sums[a]) / np.maximum(b - a, 1)[:, None] for a, b in [*stretches, (firsts, lasts)]]
        rows = [own, *(padded[other] for other in (*beside, above[:-1], above[above[:-1]])), below[:-1] / 2]
        return [*rows, *means, np.broadcast_to(own.mean(axis=0), own.shape)]
