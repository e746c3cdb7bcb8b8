"""What the encoder's classifiers know of a sentence or of a clue's use, named as a user reads it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from classifiers.algorithms.contextual.features import Reader
from classifiers.algorithms.encoded.heads import Floats, Rows
from classifiers.algorithms.encoded.voices import voices
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.sentences.features import PARTS_OF_SPEECH, parts_of_speech
from classifiers.algorithms.tasks import Case
from corpora.text.encoder import DIMENSIONS
from corpora.text.parse import Parse
from corpora.text.vectors import inner_vectors
from lexicon.clues import POLARITIES, STRENGTHS

WINDOW = 3  # tokens on either side of a clue
COUNTED = (*STRENGTHS, *POLARITIES, *PARTS_OF_SPEECH)
MAX_SENSES = 3


class Evidence(NamedTuple):
    dense: dict[str, Floats]  # a vector for each view
    named: tuple[str, ...]
    senses: tuple[str, ...]  # the named features that come from the sense model
    parse: Parse  # it keeps each token's vector


def rows_of(cases: Sequence[Case], *, senses: bool = True) -> Rows:
    own: list[Evidence] = [case.features for case in cases]
    dense = {view: np.array([each.dense[view] for each in own], dtype=np.float32) for view in own[0].dense}
    return Rows(dense, [each.named + each.senses if senses else each.named for each in own])


def merged(vectors: Floats) -> Floats:
    """The mean of the layers, which says enough of the words around a word."""
    return vectors.reshape(len(vectors), -1, DIMENSIONS).mean(axis=1)


def sentence_cases(parse: Parse, resources: Resources) -> Iterator[Case]:
    for index, (tokens, matches) in enumerate(
        zip(parse.sentence_tokens(), resources.matcher.matches(parse), strict=True)
    ):
        if not tokens:
            continue
        vectors, counts = inner_vectors(parse, index), parts_of_speech(parse, tokens)
        counts.update(kind for match in matches for kind in (match.clue.strength, match.clue.polarity))
        dense = {
            "its wording as a whole": vectors.mean(axis=0),
            "its most marked words": vectors.max(axis=0),
            "its counts of clues and parts of speech": np.log1p([len(tokens), *(counts[kind] for kind in COUNTED)]),
            "how much of it is quoted or reported": voices(parse, tokens, matches),
        }
        named = {name: None for token in tokens for name in _word_features(parse, token)}
        senses = Counter(filter(None, (resources.sense(parse, match) for match in matches)))
        in_senses = tuple(
            f"{least} or more clues in a sense that is {label}"
            for label, count in senses.items()
            for least in range(1, min(count, MAX_SENSES) + 1)
        )
        yield Case(index, tokens.start, tokens.stop, Evidence(dense, tuple(named), in_senses, parse))


def _word_features(parse: Parse, token: int) -> tuple[str, ...]:
    return f"the word “{parse.lemmas[token]}”", f"the tag {parse.tags[token]}", f"the link {parse.deps[token]}"


def clue_cases(parse: Parse, topic: str, reader: Reader) -> Iterator[Case]:
    """The cases of the 2005 classifier, with its features."""
    sentence = None
    if reader.resources.senses:  # its model reads the last layer, which comes with these in one pass
        for index, matches in enumerate(reader.resources.matcher.matches(parse)):
            if matches:
                inner_vectors(parse, index)
    for case in reader.cases(parse, topic):
        if case.sentence != sentence:
            sentence, start = case.sentence, parse.breaks[case.sentence]
            whole = (others := merged(vectors := inner_vectors(parse, sentence))).mean(axis=0)
        first, last, head, use = case.first - start, case.last - start, parse.heads[case.first], case.features
        window = others[max(first - WINDOW, 0) : last + WINDOW].mean(axis=0)
        dense = {
            "its meaning here": np.concatenate([vectors[first:last].mean(axis=0), window], dtype=np.float16),
            "the rest of the sentence": np.concatenate([whole, others[head - start]], dtype=np.float16),
        }
        grammar = (
            f"a form of “{parse.lemmas[case.first]}”",
            f"its link is {parse.deps[case.first]}",
            f"it depends on “{parse.lemmas[head]}”",
        )
        named = tuple(dict.fromkeys(use.polar + use.polarity + grammar))
        senses = (f"its sense is {use.sense}",) if use.sense else ()
        yield case._replace(features=Evidence(dense, named, senses, parse))
