"""Finding people's names in text, and replacing them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

HIDDEN = "[name]"
WORD = re.compile(r"[^\W_]+")
ROLES = {"admin", "annotator", "coder", "curator", "gold", "manager", "owner", "person", "rater", "user", "viewer"}
ROLES |= {"anonymous", "auto", "human", "model", "none", "system", "unknown"}
MODEL_CREDIT = re.compile(r"model[\W_]?labell?ed([\W_]*([a-z]|[0-9]+))?", re.IGNORECASE)  # also "model-labelled A"

Words = tuple[str, ...]


class Names:
    """A name is found as whole words, in any letter case, and whatever separates its parts."""

    def __init__(self, people: Iterable[tuple[str, str]]) -> None:
        """`people` pairs each name with its stand-in. A name that has two pseudonyms gets neither."""
        found: dict[Words, set[str]] = {}
        for name, stand_in in people:
            for form in (unicodedata.normalize(way, text) for text in (name, *_short(name)) for way in ("NFC", "NFD")):
                found.setdefault(words_of(form), set()).add(stand_in)
        self.stand_ins = {words: _only(given - {HIDDEN}) for words, given in found.items() if words}
        # "3", "A" and "annotator" tell of no one, and replacing them everywhere would ruin labels and prose.
        self.telling = {words for words in self.stand_ins if _tells("".join(words))}
        self.firsts = {words[0] for words in self.telling}
        self.lengths = sorted({len(words) for words in self.telling}, reverse=True)
        self.replaced = lru_cache(maxsize=1000)(self._replaced)

    def mentions(self, text: str) -> list[tuple[int, int, str]]:
        """The start, end and stand-in of each name. The longest wins."""
        if self.firsts.isdisjoint(words_of(text)):
            return []
        tokens, found, free = list(WORD.finditer(text)), [], 0
        words = tuple(token[0].casefold() for token in tokens)
        for at, word in enumerate(words):
            candidates = (words[at : at + n] for n in self.lengths if at >= free and word in self.firsts)
            if name := next((name for name in candidates if name in self.telling), None):
                free = at + len(name)
                found.append((tokens[at].start(), tokens[free - 1].end(), self.stand_ins[name]))
        return found

    def several_in(self, text: str) -> bool:
        return len({stand_in for _, _, stand_in in self.mentions(text)}) > 1

    def whole(self, value: str) -> str:
        """The stand-in of a value that is one name and nothing else, however short."""
        return self.stand_ins.get(words_of(value), HIDDEN)

    def _replaced(self, text: str, hide: bool = False) -> str:
        """Several people in one text get no pseudonyms, because the order in which it lists them could tell."""
        hide = hide or self.several_in(text)
        pieces, done = [], 0
        for start, end, stand_in in self.mentions(text):
            pieces += [text[done:start], HIDDEN if hide else stand_in]
            done = end
        return "".join(pieces) + text[done:]


def words_of(text: str) -> Words:
    return tuple(map(str.casefold, WORD.findall(text)))


def _short(name: str) -> list[str]:
    """What else Ann Lee or ann.lee@example.org is called: ann.lee, AnnLee, Ann and Lee."""
    own = name.partition("@")[0]
    parts = own.split(".") if "." in own and " " not in own else filter(str.istitle, own.split())
    return [form for form in (own, re.sub("[ .]", "", own), *parts) if len(form) > 2 and not form.isdecimal()]


def _only(stand_ins: set[str]) -> str:
    return stand_ins.pop() if len(stand_ins) == 1 else HIDDEN


def _tells(name: str) -> bool:
    return len(name) > 1 and not name.isdecimal() and name not in ROLES and not MODEL_CREDIT.fullmatch(name)
