"""Parts of speech and lemmas by spaCy's own rules, applied once to each distinct token.

Applied to every token, the rules take as long as the networks. They read only a token's text, tag and dependency,
except for a few that read a pair of tokens.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from corpora.text.parse import normalised

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

RULES = ("attribute_ruler", "lemmatizer")
FIRST_OF_A_PAIR = {"ai", "gon", "got", "let", "c'm", "y", "y'"}  # and any expletive, as in "there is"
MAX_REMEMBERED = 50_000

Token = tuple[str, str, str]  # its text, tag and dependency
Stretch = tuple[Token, ...]  # tokens that no rule reads together with one outside them
Reading = tuple[str, str]  # a part of speech and a lemma
FULL_STOP = (".", ".", "punct")


class Lemmatiser:
    def __init__(self, nlp: "Language") -> None:
        self.nlp = nlp
        self.known: dict[Stretch, list[Reading]] = {}

    def readings(self, docs: Sequence["Doc"]) -> list[list[Reading]]:
        """For each token of each parsed text."""
        if len(self.known) > MAX_REMEMBERED:
            self.known.clear()
        texts = [list(_stretches(doc)) for doc in docs]
        self._learn(list({stretch for text in texts for stretch in text if stretch not in self.known}))
        return [[reading for stretch in text for reading in self.known[stretch]][:-1] for text in texts]

    def _learn(self, stretches: list[Stretch]) -> None:
        from spacy.tokens import Doc

        if not stretches:
            return
        words, tags, deps = map(list, zip(*(token for stretch in stretches for token in stretch), strict=True))
        doc = Doc(self.nlp.vocab, words, tags=tags)
        for token, dep in zip(doc, deps, strict=True):
            token.dep_ = dep
        for name in RULES:
            self.nlp.get_pipe(name)(doc)
        found = ((token.pos_, normalised(token.lemma_)) for token in doc)
        self.known |= {stretch: [next(found) for _ in stretch] for stretch in stretches}


def _stretches(doc: "Doc") -> Iterator[Stretch]:
    """They end with an extra full stop, so that none ends in the first of a pair."""
    stretch: Stretch = ()
    for token in [*((token.text, token.tag_, token.dep_) for token in doc), FULL_STOP]:
        stretch += (token,)
        if token[2] != "expl" and token[0].lower() not in FIRST_OF_A_PAIR:
            yield stretch
            stretch = ()
