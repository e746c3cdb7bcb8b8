"""How a sense is named, and the labels that the starter pack gives to senses."""

import csv
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from corpora.formats.senses import PARTS_OF_SPEECH, POSITION, SENSEVAL, WORDNET

S, O, B = "S", "O", "B"  # noqa: E741
LABELS = {S: "subjective", O: "objective", B: "both"}
POS = tuple(dict.fromkeys(PARTS_OF_SPEECH.values()))
MAX_LEMMA, MAX_KEY = 100, 200
SENSE_KEY = re.compile(r"[^%\s]+%[1-5]:\d\d:\d\d:[^:\s]*:(\d\d)?")
STARTER = Path(__file__).parents[1] / "starter" / "senses.tsv"


def as_lemma(word: str) -> str:
    return " ".join(word.lower().replace("_", " ").split())


class Name(NamedTuple):
    """A WordNet sense key holds its word. Any other key, such as `1` or `cord`, names a sense only with its word."""

    lemma: str
    key: str

    @classmethod
    def of(cls, key: str, lemma: str = "") -> Self:
        if SENSE_KEY.fullmatch(standard := POSITION.sub("", key.lower())):
            return cls(as_lemma(standard.partition("%")[0]), standard)
        return cls(as_lemma(lemma), key)

    @property
    def inventory(self) -> str:
        return WORDNET if SENSE_KEY.fullmatch(self.key) else SENSEVAL

    @property
    def pos(self) -> str:
        """Empty, unless it is a WordNet key."""
        return PARTS_OF_SPEECH[self.key.partition("%")[2][0]] if self.inventory == WORDNET else ""


class Starter(NamedTuple):
    pos: str
    label: str


@cache
def starter_senses() -> dict[Name, Starter]:
    """These are model-labelled."""
    lines = (line for line in STARTER.read_text(encoding="utf-8").splitlines() if not line.startswith("#"))
    rows = csv.DictReader(lines, delimiter="\t")
    return {Name.of(row["key"], row["lemma"]): Starter(row["pos"], row["label"]) for row in rows}
