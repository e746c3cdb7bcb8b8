"""Collapsing sense tags to subjective and objective, as Akkaya, Wiebe and Mihalcea (2009) do in section 3.2."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from corpora.formats.senseval import NO_SENSES
from lexicon.senses.names import LABELS, B, Name

NO_SENSE = "tags that name no sense, such as Senseval's P and U"
UNLABELLED = "tags whose sense has no label"
DISPUTED = "tags whose sense's label awaits adjudication"
BOTH = "tags whose sense is labelled B"
MIXED = "tags with several senses whose labels differ"
UNAMBIGUOUS = "tags of words that are always subjective or always objective here"


class Label(NamedTuple):
    value: str | None  # None while people dispute it
    by_model: bool = False


class Tag(NamedTuple):
    """What a tag says, apart from its place."""

    word: str
    pos: str
    senses: tuple[Name, ...]
    subjectivity: str = ""

    @classmethod
    def of(cls, attributes: Mapping[str, Any], word: str) -> "Tag":
        keys, lemma = str(attributes.get("key") or "").split(), str(attributes.get("lemma") or "")
        senses = tuple(Name.of(key, lemma or word) for key in keys if key not in NO_SENSES)
        pos = str(attributes.get("pos") or (senses[0].pos if senses else ""))
        return cls(word, pos, senses, attributes.get("subjectivity") or "")

    @property
    def key(self) -> str:
        return " ".join(sorted(sense.key for sense in self.senses))


class Fate(NamedTuple):
    """Subjective or objective, or else why the tag is left out."""

    label: str = ""
    by_model: bool = False
    reason: str = ""


def collapse(tag: Tag, labels: Mapping[Name, Label]) -> Fate:
    """The tag's own subjectivity, else the one label that all its senses have."""
    if tag.subjectivity:
        return Fate(tag.subjectivity)
    if not tag.senses:
        return Fate(reason=NO_SENSE)
    if not all(sense in labels for sense in tag.senses):
        return Fate(reason=UNLABELLED)
    value, *others = values = {labels[sense].value for sense in tag.senses}
    if not value or None in values:
        return Fate(reason=DISPUTED)
    if B in values:
        return Fate(reason=BOTH)
    return Fate(reason=MIXED) if others else Fate(LABELS[value], any(labels[sense].by_model for sense in tag.senses))


def without_unambiguous(fates: Mapping[Tag, Fate]) -> dict[Tag, Fate]:
    """Leave out the words whose tags have one label only: they would inflate the scores.

    Each part of speech is a word of its own, as in the paper, unless some of the word's tags do not give one.
    """
    usable = {tag: fate for tag, fate in fates.items() if fate.label}
    whole = {tag.word for tag in usable if not tag.pos}
    word_of = {tag: (tag.word, "" if tag.word in whole else tag.pos) for tag in usable}
    met = defaultdict(set)
    for tag, fate in usable.items():
        met[word_of[tag]].add(fate.label)
    return {**fates} | {tag: Fate(reason=UNAMBIGUOUS) for tag in usable if len(met[word_of[tag]]) == 1}


def tally(counts: Mapping[Tag, int], fates: Mapping[Tag, Fate]) -> list[dict[str, Any]]:
    """A row for each word and part of speech, those with most usable tags first."""
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for tag, count in counts.items():
        if (word := (tag.word, tag.pos)) not in rows:
            zeros = dict.fromkeys(("tags", "subjective", "objective", "model_labelled"), 0)
            rows[word] = {"word": tag.word, "pos": tag.pos, **zeros, "left_out": {}}
        row, fate = rows[word], fates[tag]
        row["tags"] += count
        if fate.label:
            row[fate.label] += count
            row["model_labelled"] += count * fate.by_model
        else:
            row["left_out"][fate.reason] = row["left_out"].get(fate.reason, 0) + count
    return sorted(rows.values(), key=lambda r: (-r["subjective"] - r["objective"], -r["tags"], r["word"], r["pos"]))
