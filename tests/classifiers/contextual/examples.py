"""Parses written by hand, a small lexicon, and a corpus in which only a sense tells two uses of "pain" apart."""

import random

from classifiers.algorithms.resources import Resources
from classifiers.algorithms.swsd import SenseModel, WordModel
from classifiers.algorithms.tasks import Text
from corpora.records import Draft
from corpora.subjectivity import EXPRESSIVE
from corpora.text.parse import Parse
from lexicon.clues import Clue, Word

LEMMAS = {"is": "be", "was": "be"}


def parse_of(*sentences):
    """A token is word/tag/link/head, and the head counts from 0 in its sentence. A word alone is a root noun."""
    parse = Parse("")
    for sentence in sentences:
        first, start = len(parse), len(parse.text)
        for place, token in enumerate(sentence.split()):
            word, tag, link, head = token.split("/") if "/" in token else (token, "NN", "ROOT", place)
            parse.starts.append(len(parse.text))
            parse.ends.append(len(parse.text) + len(word.rstrip("+")))
            parse.text += word[:-1] if word.endswith("+") else f"{word} "  # + joins it to the next
            parse.lemmas.append(LEMMAS.get(word, word.rstrip("+")))
            parse.tags.append(tag)
            parse.pos.append("NOUN" if tag == "NN" else "X")
            parse.deps.append(link)
            parse.heads.append(first + int(head))
        parse.sentences.append((start, len(parse.text)))
        parse.breaks.append(len(parse))
    return parse


def clue(text, strength="", polarity=""):
    return Clue(tuple(map(Word, text.split())), strength, polarity)


CLUES = [
    *(clue(word, "strong", "negative") for word in ("pain", "evil", "ill-will", "out of line")),
    *(clue(word, "strong", "positive") for word in ("good", "praised")),
    clue("plan", "weak", "neutral"),
    clue("deep", "weak"),
]
SETS = {
    "intensifiers": [clue("deep"), clue("very")],
    "negation": [clue("not"), clue("no")],
    "not-negating": [clue("not only")],
    "general-shifters": [clue("little")],
    "negative-shifters": [clue("lack of")],
    "positive-shifters": [clue("abate")],
}
LEXICON = Resources(CLUES, SETS)
SENSES = SenseModel({"pain": WordModel({"SK=knee": -2.0}, 1.0, ["knee"], ["NOUN"])})
POLARITY_OF = {
    "it is good": "positive",
    "it is not good": "negative",
    "it is evil": "negative",
    "it is a plan": None,
    "we have a plan": None,
    "boss is a pain": "negative",
    "knee is a pain": None,
}


def text_of(key, marked):
    """From (sentence, polarity) pairs. A sentence with a polarity is one subjective expression."""
    parse = parse_of(*(sentence for sentence, _ in marked))
    spans = zip(parse.sentences, marked, strict=True)
    return Text(parse, key, expressions=[Draft(EXPRESSIVE, *at, {"polarity": own}) for at, (_, own) in spans if own])


def corpus(documents=12, seed=0):
    chance = random.Random(seed)
    return [text_of(f"{seed}-{key}", chance.choices(list(POLARITY_OF.items()), k=14)) for key in range(documents)]
