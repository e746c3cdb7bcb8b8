"""The .tff format of the MPQA subjectivity lexicon and of OpinionFinder: one clue a line, as name=value pairs."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count

from corpora.formats.report import Report, at
from corpora.text.parse import normalised
from lexicon.clues import ANY_POS, POLARITIES, Clue, Word
from lexicon.formats.spelling import (
    MAX_LENGTH,
    POLARITY_SPELLINGS,
    POS_SPELLINGS,
    STRENGTH_SPELLINGS,
    YES_NO,
    Collected,
    Warn,
    checked,
    escaped,
    meaning,
    sets_of,
    sets_text,
    unescaped,
)
from lexicon.listings import Listing, Sets
from subjsite.errors import Refusal

PAIR = re.compile(r"""([A-Za-z]\w{0,40}) *= *("[^"]*"|[^\s=]++(?! *=)|)""")
# OpinionFinder's clue file says in comments which of its types are strong and which are weak.
STRENGTH_COMMENT = re.compile(r"#\s*(strong|weak)subj=(\S+)")
USUAL_FIELDS = {"pos1", "stemmed1", "priorpolarity"}
SIGNS = r'\s="'  # those that a value cannot hold as they are


def read_tff(lines: Iterable[tuple[int, str]], file_name: str, report: Report) -> dict[Clue, Listing]:
    """Read numbered lines. A `type` other than strongsubj and weaksubj names a set."""
    entries, strengths = Collected(), dict(STRENGTH_SPELLINGS)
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
            listing = Listing.of(*_entry(fields, strengths, warn), unescaped(fields.get("origin", "")) or file_name)
            listing.sets.update(sets_of(fields.get("sets", ""), listing.origin))
        entries.add(listing, warn)
    return entries.all(file_name)


def write_tff(listings: Iterable[Listing]) -> Iterator[bytes]:
    """The MPQA lexicon's fields in its order, and after them what that format has no place for."""
    for listing in listings:
        words, strength, polarity = listing.clue
        needs_escaping = bool(re.search('[="]', listing.clue.text))
        fields = {"type": strength and f"{strength}subj", "len": str(len(words))}
        for n, word in enumerate(words, start=1):
            fields[f"word{n}"] = escaped(word.text, SIGNS) if needs_escaping else word.text
            fields |= {f"pos{n}": word.pos, f"stemmed{n}": "y" if word.stemmed else "n"}
        fields |= {"priorpolarity": polarity, "escaped": "y" * needs_escaping}
        fields |= {"sets": sets_text(listing, separator=";", signs=SIGNS), "origin": escaped(listing.origin, SIGNS)}
        yield (" ".join(f"{name}={value}" for name, value in fields.items() if value) + "\n").encode()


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
    sets = {name: _strength_in(name, strengths) for name in names if name and name.lower() not in STRENGTH_SPELLINGS}
    strength = strengths.get(kind.lower()) or _strength_in(kind, strengths)
    return Clue(words, strength, POLARITY_SPELLINGS.get(polarity, "")), sets


def _words(fields: dict[str, str], warn: Warn) -> tuple[Word, ...]:
    words: list[Word] = []
    for n in count(1):
        written = fields.get(f"word{n}", "")
        if not (text := normalised(unescaped(written) if fields.get("escaped") == "y" else written)).strip():
            break
        if not (pos := POS_SPELLINGS.get(fields.get(f"pos{n}", ANY_POS).lower())):
            warn("Words with an unknown part of speech, which now match any")
        stemmed = meaning(fields.get(f"stemmed{n}", "n"), YES_NO, f"stemmed{n}")
        parts = text.split()
        words += [Word(part, pos if pos and len(parts) == 1 else ANY_POS, stemmed) for part in parts]
    return checked(tuple(words))


def _strength_in(set_name: str, strengths: dict[str, str]) -> str:
    """A name such as basilisk-2000nouns-weaksubj says how its reviewers judged the set's words."""
    named = re.search("(strong|weak)(subj|jandiss)?$", set_name.lower())
    return named[1] if named else strengths.get(set_name.lower(), "")
