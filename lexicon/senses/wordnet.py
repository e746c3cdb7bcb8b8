"""Looking a word up in WordNet's files. NLTK's reader takes seconds to load, and threads cannot share it."""

import re
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from corpora.formats.files import opened
from lexicon.senses.names import POS, Name
from subjsite.errors import Refusal

INDEX = "index.sense"
DATA = {"noun": "data.noun", "verb": "data.verb", "adj": "data.adj", "adverb": "data.adv"}
HYPERNYMS, SIMILAR, SATELLITE = ("@", "@i"), "&", "s"


class Meaning(NamedTuple):
    gloss: str = ""
    examples: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    hypernym: str = ""


class WordNet:
    """The files are held whole (29 MB) and never change."""

    def __init__(self, path: Path) -> None:
        self._files = {}
        with opened(path, str(path)) as files:
            for file in files:
                if (name := PurePosixPath(file.name).name) in (INDEX, *DATA.values()):
                    with file.open() as stream:
                        self._files[name] = stream.read()
        for name in sorted({INDEX, *DATA.values()} - self._files.keys()):
            raise Refusal(f"{path} is not WordNet as NLTK has it: it lacks {name}.")
        self._offsets: dict[bytes, int] = {}  # where each word's lines begin in the index
        for found in re.finditer(rb"^([^%\n]+)%.*\n(?:\1%.*\n)*", self._files[INDEX], re.MULTILINE):
            self._offsets[found[1]] = found.start()

    def names(self, lemma: str) -> dict[Name, int]:
        """The word's senses with their synsets' offsets: by part of speech, then commonest first."""
        word, index = lemma.replace(" ", "_").encode(), self._files[INDEX]
        at, senses = self._offsets.get(word, len(index)), []
        while index.startswith(word + b"%", at):
            line = _line_at(index, at)
            key, offset, number, _ = line.split()
            senses.append((Name.of(key), int(number), int(offset)))
            at += len(line) + 1
        senses.sort(key=lambda sense: (POS.index(sense[0].pos), sense[1]))
        return {name: offset for name, _, offset in senses}

    def meanings(self, lemma: str) -> dict[Name, Meaning]:
        return {name: self._meaning(self._files[DATA[name.pos]], at) for name, at in self.names(lemma).items()}

    @staticmethod
    def _meaning(data: bytes, offset: int) -> Meaning:
        """Adjectives have no hypernyms, so a satellite's head stands in."""
        meaning, above = _synset(data, offset)
        parents = [_synset(data, parent)[0] for parent in above]
        return meaning._replace(hypernym="; ".join(f"{', '.join(p.synonyms)} ({p.gloss})" for p in parents))


def _line_at(content: bytes, offset: int) -> str:
    return content[offset : content.index(b"\n", offset)].decode("latin-1")


def _synset(data: bytes, offset: int) -> tuple[Meaning, list[int]]:
    """A line has an offset, a file, a type, the words and the pointers, each after their count, then the gloss."""
    head, _, text = _line_at(data, offset).partition("|")
    _, _, kind, size, *fields = head.split()
    end = 2 * int(size, 16)
    words = tuple(re.sub(r"\(\w+\)$", "", word).replace("_", " ") for word in fields[:end:2])
    pointers = fields[end + 1 : end + 1 + 4 * int(fields[end])]
    wanted = (SIMILAR,) if kind == SATELLITE else HYPERNYMS
    above = [int(target) for sign, target in zip(pointers[::4], pointers[1::4], strict=True) if sign in wanted]
    gloss = re.sub(r'"[^"]*"', "", text).strip().strip("; ")
    return Meaning(gloss, tuple(re.findall(r'"([^"]*)"', text)), words), above
