"""The .tff format of the MPQA subjectivity lexicon and of OpinionFinder: one clue a line, as name=value pairs."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count

from corpora.formats.report import Report, at
from corpora.text.parse import normalised
from lexicon.clues import ANY_POS, POLARITIES, STRONG, TAGS, WEAK, Clue, Word
from subjsite.errors import Refusal

PAIR = re.compile(r"""([A-Za-z]\w{0,40}) *= *("[^"]*"|[^\s=]+(?![^\s=]* *=)|)""")
# OpinionFinder's clue file says in comments which of its types are strong and which are weak.
STRENGTH_COMMENT = re.compile(r"#\s*(strong|weak)subj=(\S+)")
STRENGTH_TYPES = {"strongsubj": STRONG, "weaksubj": WEAK, STRONG: STRONG, WEAK: WEAK}
POS_SPELLINGS = {"adjective": "adj", "adv": "adverb", "any": ANY_POS, "wdt": "determiner"}
POS_SPELLINGS |= {tags[0].lower(): pos for pos, tags in TAGS.items()} | {"to": "preposition"}
POLARITY_SPELLINGS = {polarity: polarity for polarity in POLARITIES} | {
    strength + short: polarity
    for strength in ("", STRONG, WEAK)
    for short, polarity in (("pos", "positive"), ("neg", "negative"))
}
YES_NO = {"y": True, "yes": True, "1": True, "true": True, "n": False, "no": False, "0": False, "false": False}
USUAL_FIELDS = {"pos1", "stemmed1", "priorpolarity"}
MAX_WORDS, MAX_LENGTH = 10, 100

Sets = dict[str, str]  # the strength that a clue has in each of its sets
Warn = Callable[[str], None]


def read_tff(lines: Iterable[tuple[int, str]], file_name: str, report: Report) -> dict[Clue, Sets]:
    """Read numbered lines. A `type` other than strongsubj and weaksubj names a set."""
    entries: dict[Clue, Sets] = {}
    strengths = dict(STRENGTH_TYPES)
    first_with_words: dict[tuple[Word, ...], Clue] = {}
    usual: set[str] | None = None  # the fields that every line so far has
    for number, line in lines:
        if line.lstrip().startswith("#"):
            if comment := STRENGTH_COMMENT.match(line.strip()):
                strengths |= dict.fromkeys(comment[2].lower().split(","), comment[1])
            continue
        warn = partial(report.warn, place=file_name, line=number)
        with at(file_name, number):
            fields = _fields(line, warn)
            if usual and not line.endswith("\n") and (lacking := sorted(usual - fields.keys())):
                raise Refusal(f"It breaks off without {lacking[0]}=, which all others have. The file may be truncated.")
            usual = (USUAL_FIELDS if usual is None else usual) & fields.keys()
            clue, sets = _entry(fields, strengths, warn)
        if not clue.strength:
            warn("Entries that are neither strong nor weak, and so do not count as clues")
        if clue in entries and sets.items() <= entries[clue].items():
            warn("Repeated lines that were read once")
        elif first_with_words.setdefault(clue.words, clue) != clue:
            warn("Lines that give an earlier clue another strength or polarity, and were kept beside it")
        entries.setdefault(clue, {}).update(sets)
    if not entries:
        raise Refusal(f"{file_name}: It holds no clues.")
    return entries


def _fields(line: str, warn: Warn) -> dict[str, str]:
    pairs = [(name.lower(), value.strip('"')) for name, value in PAIR.findall(line)]
    fields = dict(pairs)
    if not fields.get("word1"):
        raise Refusal("There is no word1=. A line looks like: type=strongsubj word1=abhor pos1=verb stemmed1=y")
    if sum(name == "word1" for name, _ in pairs) > 1:
        raise Refusal("There are two clues on this line. Give each its own.")
    if PAIR.sub("", line).strip():
        warn("Lines with stray text that was ignored")
    return fields


def _entry(fields: dict[str, str], strengths: dict[str, str], warn: Warn) -> tuple[Clue, Sets]:
    words = _words(fields, warn)
    if (length := fields.get("len", "")).isdecimal() and len(length) < 5 and int(length) > len(words):
        raise Refusal(f"It says len={length}, but has no word{len(words) + 1}=. The file may be truncated.")
    polarity = (fields.get("priorpolarity") or fields.get("mpqapolarity") or fields.get("polarity", "")).lower()
    if polarity and polarity not in POLARITY_SPELLINGS:
        if fields.get("priorpolarity"):
            raise Refusal(f"priorpolarity is “{polarity}”, but must be one of: {', '.join(POLARITIES)}.")
        warn(f"Entries with the unknown polarity “{polarity[:20]}”, which were given none")
    kind = fields.get("type", "")
    names = [name[:MAX_LENGTH] for name in (kind, *fields.get("origtypes", "").split(","))]
    sets = {name: _strength_in(name, strengths) for name in names if name and name.lower() not in STRENGTH_TYPES}
    strength = strengths.get(kind.lower()) or _strength_in(kind, strengths)
    return Clue(words, strength, POLARITY_SPELLINGS.get(polarity, "")), sets


def _words(fields: dict[str, str], warn: Warn) -> tuple[Word, ...]:
    words: list[Word] = []
    for n in count(1):
        if not (text := normalised(fields.get(f"word{n}", ""))).strip():
            break
        pos = fields.get(f"pos{n}", ANY_POS).lower()
        pos = POS_SPELLINGS.get(pos, pos)
        if pos not in TAGS:
            warn("Words with an unknown part of speech, which now match any")
        stemmed = fields.get(f"stemmed{n}", "n").lower()
        if stemmed not in YES_NO:
            raise Refusal(f"stemmed{n} is “{stemmed}”, but must be y or n.")
        parts = text.split()
        words += [Word(part, pos if pos in TAGS and len(parts) == 1 else ANY_POS, YES_NO[stemmed]) for part in parts]
    if not 0 < len(words) <= MAX_WORDS or len(Clue(tuple(words)).text) > MAX_LENGTH:
        raise Refusal(f"A clue can have 1 to {MAX_WORDS} words and {MAX_LENGTH} characters.")
    return tuple(words)


def _strength_in(set_name: str, strengths: dict[str, str]) -> str:
    """A name such as basilisk-2000nouns-weaksubj says how its reviewers judged the set's words."""
    named = re.search("(strong|weak)(subj|jandiss)?$", set_name.lower())
    return named[1] if named else strengths.get(set_name.lower(), "")
