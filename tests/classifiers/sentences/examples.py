"""Parses made by hand, in which a word is written `word/TAG` and a noun needs no tag."""

import random

from classifiers.algorithms.resources import Resources
from classifiers.algorithms.tasks import Text
from corpora.text.parse import Parse
from lexicon.clues import Clue, Word
from tests.classifiers.examples import O, S


def clue(text, strength, pos="noun"):
    return Clue(tuple(Word(word, pos) for word in text.split()), strength)


STRONG, WEAK = [clue("outrage", "strong"), clue("fool", "strong")], [clue("worry", "weak")]
ABSURD = clue("absurd", "strong", "adj")
SETS = {"basilisk-run-1": STRONG + WEAK, "metaboot-run-2": STRONG[:1], "judgement": [ABSURD]}
RESOURCES = Resources([*STRONG, *WEAK, ABSURD], SETS)


def parse_of(*sentences):
    parse = Parse("")
    for sentence in sentences:
        start = len(parse.text)
        for word, _, tag in (token.partition("/") for token in sentence.split()):
            parse.heads.append(len(parse))
            parse.starts.append(len(parse.text))
            parse.ends.append(len(parse.text) + len(word))
            parse.text += f"{word} "
            for column, value in ((parse.lemmas, word), (parse.tags, tag or "NN"), (parse.pos, "X"), (parse.deps, "")):
                column.append(value)
        parse.sentences.append((start, len(parse.text)))
        parse.breaks.append(len(parse))
    return parse


def corpus(documents=30, sentences=12, subjective=0.6, *, shuffled=False):
    """Subjective sentences draw more often on the clues."""
    draw, texts = random.Random(1), []
    plain = [*(f"thing{n}" for n in range(40)), "two/CD", "it/PRP", "may/MD", "often/RB"]
    loaded = ["outrage", "fool", "worry", "absurd/JJ", "rubbish"]
    for key in range(documents):
        labels = draw.choices([S, O], [subjective, 1 - subjective], k=sentences)
        rates = [0.35 if label == S else 0.02 for label in labels]
        words = [
            [draw.choice(loaded if draw.random() < r else plain) for _ in range(draw.randint(4, 12))] for r in rates
        ]
        if shuffled:
            draw.shuffle(labels)
        texts.append(Text(parse_of(*map(" ".join, words)), str(key), sentence_labels=labels))
    return texts


def fitted(learner, texts):
    learner.fit(sheets := [learner.sheet(text) for text in texts])
    return sheets
