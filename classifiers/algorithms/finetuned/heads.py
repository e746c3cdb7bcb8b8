"""The encoder's heads, and what each learns from a text."""

from collections.abc import Iterator
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from classifiers.algorithms.scores import LABELS
from classifiers.algorithms.spans.targets import INTENSITIES, UNKNOWN, targets_of
from classifiers.algorithms.tasks import EXPRESSION, POLARITY, SPAN_TYPES, Case, Text
from corpora.records import SENTENCE
from corpora.text.vectors import NO_TOKEN, windows
from lexicon.clues import POLARITIES, Matcher

if TYPE_CHECKING:
    from tokenizers import Tokenizer


class Head(NamedTuple):
    labels: tuple[str, ...]
    weight: float  # of one token in the loss; for the sentence head, of the whole sentence


# Stored models have their outputs in this order.
HEADS = {
    SENTENCE: Head(LABELS, 1),
    EXPRESSION: Head(LABELS, 0.02),
    POLARITY: Head(POLARITIES, 0.03),
    **{f"{kind} inside": Head(("outside", "inside"), 0.08) for kind in SPAN_TYPES},
    **{f"{kind} polarity": Head(POLARITIES, 0.02) for kind in SPAN_TYPES},
    **{f"{kind} intensity": Head(INTENSITIES, 0.02) for kind in SPAN_TYPES},
}
CLUE_WEIGHT = 6  # for the tasks whose cases are clues, a clue counts as this many other words
_ENDS = list(accumulate(len(head.labels) for head in HEADS.values()))
COLUMNS = {name: slice(end - len(HEADS[name].labels), end) for name, end in zip(HEADS, _ENDS, strict=True)}
WIDTH = _ENDS[-1]


class Example(NamedTuple):
    """A window. The arrays have a row for each piece and a column for each head; a weight of 0 means no label."""

    ids: list[int]
    labels: NDArray[np.int64]
    weights: NDArray[np.float32]


def token_labels(text: Text) -> dict[str, NDArray[np.integer]]:
    """For each head that the text has labels for, each token's index into the head's labels, or UNKNOWN."""
    tokens = [Case(i, token, token + 1) for i, own in enumerate(text.parse.sentence_tokens()) for token in own]
    found: dict[str, NDArray[np.integer]] = {
        task: np.array([HEADS[task].labels.index(truth) if truth else UNKNOWN for truth in text.truths(task, tokens)])
        for task in (SENTENCE, EXPRESSION, POLARITY)
    }
    if text.expressions is not None:
        for name, columns in targets_of(text.parse, text.expressions)._asdict().items():
            found |= {f"{kind} {name}": columns[:, i].astype(int) for i, kind in enumerate(SPAN_TYPES)}
    return {name: labels for name, labels in found.items() if (labels != UNKNOWN).any()}


def examples_of(text: Text, tokenizer: "Tokenizer", matcher: Matcher) -> Iterator[Example]:
    """A token's pieces share its weight. A sentence without any label is left out."""
    parse, found = text.parse, token_labels(text)
    labels = np.column_stack([found.get(name, np.full(len(parse), UNKNOWN)) for name in HEADS])
    weights = (labels != UNKNOWN) * [head.weight for head in HEADS.values()]
    clues = [match.first for matches in matcher.matches(parse) for match in matches]
    for task in (EXPRESSION, POLARITY):
        weights[clues, list(HEADS).index(task)] *= CLUE_WEIGHT
    for sentence, tokens in enumerate(parse.sentence_tokens()):
        if not weights[tokens].any():
            continue
        weights[tokens, list(HEADS).index(SENTENCE)] /= len(tokens)
        for window in windows(tokenizer, parse, sentence):
            places = np.maximum(window.tokens, tokens.start)
            own = window.tokens != NO_TOKEN
            shares = own / np.maximum((places[:, None] == places[own]).sum(axis=1), 1)
            yield Example(window.ids, labels[places].clip(0), (weights[places] * shares[:, None]).astype(np.float32))
