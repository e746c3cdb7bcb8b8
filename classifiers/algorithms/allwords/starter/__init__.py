"""The starter SWSD model, and how it is built. It is model-labelled; NOTICE has its sources' licences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import orjson

from classifiers.algorithms.allwords.dictionary import Sense, Word, like_a_trial, read_senses
from classifiers.algorithms.allwords.glossary import Glossary
from classifiers.algorithms.allwords.model import AllWords, vector_at
from classifiers.algorithms.sense_features import Use, use_at
from classifiers.algorithms.swsd import Example
from corpora.records import Record, text_hash
from corpora.text.parser import parse_texts
from corpora.text.segments import segments
from lexicon.clues import ANY_POS, Clue
from lexicon.senses.collapsing import Label, Tag, collapse
from lexicon.senses.names import LABELS, POS, B, Name, as_lemma, starter_senses
from lexicon.senses.wordnet import WordNet

FILE = Path(__file__).with_name("swsd.json")
NOTE = (
    "The starter SWSD model is model-labelled: it rests on a language model's labels of senses. It is built from "
    "WordNet 3.0 and SemCor, copyright Princeton University."
)


class Starter(NamedTuple):
    model: AllWords
    seen: frozenset[str]  # hashes of SemCor's texts


@cache
def starter() -> Starter:
    data = orjson.loads(FILE.read_bytes())
    return Starter(AllWords.from_data(data["model"]), frozenset(data["seen"]))


def wordnet_labels() -> dict[Name, str]:
    """Not those of Senseval's senses."""
    return {name: own.label for name, own in starter_senses().items() if name.pos}


def tagged_uses(records: Iterable[Record]) -> Iterator[Example]:
    """The tags that the starter's labels collapse. Only their sentences are parsed."""
    labels = {name: Label(own.label, by_model=True) for name, own in starter_senses().items()}
    words = {name.lemma for name in labels}
    for record in records:
        found = [(d, as_lemma(d.attributes.get("lemma", ""))) for d in record.annotations]
        tags = {(d.start, d.end): Tag.of(d.attributes, word) for d, word in found if word in words}
        if not (usable := {span: label for span, tag in tags.items() if (label := collapse(tag, labels).label)}):
            continue
        cuts = [cut for cut in segments(record.text, record.sentences) if any(cut[0] <= s < cut[1] for s, _ in usable)]
        [parse], document = parse_texts([(record.text, cuts)]), text_hash(record.text)
        for span, label in usable.items():
            if (token := parse.token_at(*span)) is None:
                continue
            sentence, tag = parse.tokens_around(token), tags[span]
            if not like_a_trial(parse.text[parse.starts[sentence[0]] : parse.ends[sentence[-1]]]):
                use = use_at(parse, token)._replace(word=tag.word)
                yield Example(use, label, document, tag.key, True, pos=tag.pos, vector=vector_at(parse, token))


def listed_words(clues: Iterable[Clue]) -> set[Word]:
    """The clues of one word, and the words whose senses have labels."""
    single = [clue.words[0] for clue in clues if clue.strength and len(clue.words) == 1]
    words = {(word.text, pos) for word in single for pos in POS if word.pos in (pos, ANY_POS)}
    return words | {(name.lemma, name.pos) for name in wordnet_labels()}


def dictionary_uses(words: Mapping[Word, Sequence[Sense]]) -> Iterator[Example]:
    """The glosses and examples of the labelled senses. Without them, a few tags of one label drown the other."""
    labels = wordnet_labels()
    for (lemma, pos), senses in words.items():
        for name, gloss, examples in senses:
            if (label := labels.get(name, B)) != B:
                use = Use(lemma, "", [], frozenset())
                yield from (Example(use, LABELS[label], "", pos=pos, vector=own) for own in (gloss[0], *examples))


def built(wordnet: WordNet, semcor: Iterable[Record], clues: Iterable[Clue]) -> bytes:
    """The content of FILE. The clues say only which words to list."""
    senses, records = read_senses(wordnet, listed_words(clues)), list(semcor)
    untaught = AllWords(Glossary.train(senses, wordnet_labels()), by_rank=True)
    model = untaught.taught(list(tagged_uses(records)), list(dictionary_uses(senses)))
    seen = sorted({text_hash(record.text) for record in records})
    return orjson.dumps({"note": NOTE, "model": model.to_data(), "seen": seen})
