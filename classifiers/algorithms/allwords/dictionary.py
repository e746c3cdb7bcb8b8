"""WordNet's senses of some words, as the encoder reads their glosses and examples."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corpora.text import encoder
from corpora.text.parse import normalised
from corpora.text.vectors import Vectors
from lexicon.senses.names import Name
from lexicon.senses.wordnet import WordNet

Word = tuple[str, str]  # a lemma and its part of speech
# The starter is tested on these, so nothing like them may be learned from.
TRIALS = {"alarm": ("his alarm grew", "the alarm went off"), "catch": ("what's the catch", "he sold his catch")}
_PAIRS = [
    " ".join(pair) for word, own in TRIALS.items() for trial in own for pair in pairwise(trial.split()) if word in pair
]
SYNONYMS = 3


class Sense(NamedTuple):
    name: Name
    gloss: Vectors  # two rows: the word's vector at the head of its gloss, and the mean over the gloss
    examples: Vectors  # the word's vector in each example that has it


def like_a_trial(text: str) -> bool:
    """Whether it has a trial's word beside either of the neighbours that it has there."""
    return any(pair in normalised(text) for pair in _PAIRS)


def read_senses(wordnet: WordNet, words: Iterable[Word]) -> dict[Word, list[Sense]]:
    """Each word's senses, the commonest first. A word that WordNet lacks is left out."""
    marked: dict[Name, list[tuple[str, int]]] = {}
    for lemma, pos in sorted(words):
        form = re.compile(rf"\b{re.escape(re.sub(r'(?<=...)[ey]$', '', lemma))}", re.IGNORECASE)
        for name, meaning in wordnet.meanings(lemma).items():
            if name.pos == pos:
                others = [synonym for synonym in meaning.synonyms if synonym.lower() != lemma][:SYNONYMS]
                uses = [(text, at.start()) for text in meaning.examples if (at := form.search(text))]
                gloss = f"{', '.join([lemma, *others])}: {meaning.gloss}"
                marked[name] = [(gloss, 0), *(use for use in uses if not like_a_trial(use[0]))]
    vectors, senses = _encoded([text for own in marked.values() for text in own]), defaultdict(list)
    for name, own in marked.items():
        rows = np.array([vectors[text] for text in own])
        senses[name.lemma, name.pos].append(Sense(name, rows[0], rows[1:, 0]))
    return dict(senses)


def _encoded(marked: Sequence[tuple[str, int]]) -> dict[tuple[str, int], Vectors]:
    """For each text, with the offset at which a word starts in it: that word's vector, and the whole text's."""
    wanted = defaultdict(list)
    for text, start in marked:
        pieces = encoder.tokenizer().encode(text)
        word = pieces.char_to_word(start)
        own = [piece for piece, owner in enumerate(pieces.word_ids) if owner == word]
        wanted[tuple(pieces.ids)].append(((text, start), own))
    return {
        key: np.array([rows[own].mean(axis=0), rows[1:-1].mean(axis=0)])
        for ids, rows in encoder.each_states(set(wanted))
        for key, own in wanted[ids]
    }
