"""The 28 neutral/polar and 10 polarity features of Wilson, Wiebe and Hoffmann (2005), named as a user reads them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from classifiers.algorithms.resources import Resources
from classifiers.algorithms.tasks import Case
from corpora.text.parse import Parse
from lexicon import word_classes as classes
from lexicon.clues import STRENGTHS, WEAK, Clue, Match, Matcher
from lexicon.evidence.gold import NEUTRAL
from subjsite.wording import listed

WINDOW = 4  # tokens: for negators, shifters, and another clue "in the same expression"
MAX_COUNT = 10
SHIFTERS = {
    classes.GENERAL_SHIFTERS: "general",
    classes.NEGATIVE_SHIFTERS: "negative",
    classes.POSITIVE_SHIFTERS: "positive",
}
FIRST_STEP_CLASSES = (classes.INTENSIFIERS,)
WORD_CLASSES = (*FIRST_STEP_CLASSES, classes.NEGATORS, classes.NOT_NEGATING, *SHIFTERS)
INTENSIFIED = {"JJ": ("NN",), "RB": ("JJ", "RB", "VB")}  # by the intensifier's tag, what may follow it
# spaCy's names for the paper's links adj, mod and vmod; obj; and subj.
MODIFIERS = ("amod", "advmod", "npadvmod", "nmod", "compound")
OBJECTS = ("dobj", "dative", "attr", "acomp", "oprd")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
CLAUSES = ("ROOT", "ccomp", "advcl", "relcl", "acl", "parataxis")


class ClueUse(NamedTuple):
    polar: tuple[str, ...]  # the first step's features
    polarity: tuple[str, ...]  # the second's
    accompanied: bool  # another clue stands within the window
    sense: str | None


class Reader:
    """Makes a case of each use of a single-word clue."""

    def __init__(self, resources: Resources, roles: Sequence[str] = WORD_CLASSES) -> None:
        self.resources, self.roles = resources, roles
        self._roles_of: dict[Clue, set[str]] = defaultdict(set)
        for name, members in resources.sets.items():
            if (role := classes.role_of(name)) and role in roles:
                for member in members:
                    self._roles_of[member._replace(strength=WEAK)].add(role)  # only what has a strength is matched
        self._classes = Matcher(self._roles_of)

    def notes(self) -> list[str]:
        found = set(chain.from_iterable(self._roles_of.values()))
        if not (missing := [role for role in self.roles if role not in found]):
            return []
        return [
            f"The lexicon lacks these word classes, so the features that rest on them are never on: {listed(missing)}. "
            "Add sets with those names, as the starter lexicon has them."
        ]

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        matches = self.resources.matcher.matches(parse)
        marked = defaultdict(list)
        for match in chain.from_iterable(self._classes.matches(parse)):
            for role in {role for member in self._classes.rivals(parse, match) for role in self._roles_of[member]}:
                marked[role].append(match)
        text = _Marked(parse, [match for own in matches for match in own if len(match.clue.words) == 1], marked)
        worded = [(index, tokens) for index, tokens in enumerate(parse.sentence_tokens()) if tokens]
        padded = [[], *(matches[index] for index, _ in worded), []]
        cases = []
        for place, (index, tokens) in enumerate(worded):
            shared = [*_clue_counts(padded[place : place + 3]), *_word_counts(parse, tokens)]
            shared += [f"the topic is “{topic}”"] if topic else []
            covered = {token for match in matches[index] for token in range(match.first, match.last)}
            for match in (match for match in matches[index] if len(match.clue.words) == 1):
                near = chain(range(match.first - WINDOW, match.first), range(match.last, match.last + WINDOW))
                use = ClueUse(
                    tuple(dict.fromkeys([*text.polar(match, tokens), *shared])),
                    tuple(dict.fromkeys(text.polarity(match, tokens))),
                    not covered.isdisjoint(near),
                    self.resources.sense(parse, match),
                )
                cases.append(Case(index, match.first, match.last, use))
        return cases


def _at_least(count: int, what: str) -> list[str]:
    """A stump tests a count against a threshold."""
    return [f"{least} or more {what}" for least in range(1, min(count, MAX_COUNT) + 1)]


def _clue_counts(sentences: Sequence[Sequence[Match]]) -> Iterator[str]:
    for which, matches in zip(("the previous", "the", "the next"), sentences, strict=True):
        for strength in STRENGTHS:
            count = sum(match.clue.strength == strength for match in matches)
            yield from _at_least(count, f"{strength} clues in {which} sentence")


def _is_adverb(parse: Parse, token: int) -> bool:
    return parse.tags[token].startswith("RB") and parse.lemmas[token] != "not"


def _word_counts(parse: Parse, tokens: range) -> Iterator[str]:
    tags = parse.tags[tokens.start : tokens.stop]
    yield from _at_least(sum(tag.startswith("JJ") for tag in tags), "adjectives in the sentence")
    yield from _at_least(sum(_is_adverb(parse, token) for token in tokens), "adverbs in the sentence")
    if "CD" in tags:
        yield "a number in the sentence"
    if "PRP" in tags or "PRP$" in tags:
        yield "a pronoun in the sentence"
    if any(parse.tags[token] == "MD" and parse.lemmas[token] != "will" for token in tokens):
        yield "a modal in the sentence"


def _prior(clue: Clue | None) -> str:
    return (clue and clue.polarity) or NEUTRAL


class _Marked:
    """A parse with its single-word clues, and the last token of each use of a word class."""

    def __init__(self, parse: Parse, clues: Sequence[Match], marked: dict[str, list[Match]]) -> None:
        self.parse = parse
        self.clues = {token: match.clue for match in clues for token in range(match.first, match.last)}
        self.ends = defaultdict(set, {role: {match.last - 1 for match in own} for role, own in marked.items()})
        for match in marked.get(classes.NOT_NEGATING, ()):
            self.ends[classes.NEGATORS] -= set(range(match.first, match.last))

    def polar(self, match: Match, sentence: range) -> Iterator[str]:
        parse, head, before = self.parse, self._head(match), match.first - 1
        yield from self._word(match)
        yield f"its tag is {parse.tags[head]}"
        yield f"a {match.clue.strength} clue"
        context = [parse.words[token] for token in (before, match.last) if token in sentence]
        yield from (f"“{word}” is at or beside it" for word in (self._text(match), *context))
        if before in sentence:
            if parse.tags[head].startswith("NN") and parse.tags[before].startswith("JJ"):
                yield "after an adjective"
            if _is_adverb(parse, before):
                yield "after an adverb"
            if self._intensifies(before, sentence):
                yield "after an intensifier"
        if self._intensifies(match.last - 1, sentence):
            yield "an intensifier"
        if parse.deps[head] in MODIFIERS and (parent := self.clues.get(parse.heads[head])):
            yield f"modifies a {parent.strength} clue"
        for child in self._children(match, MODIFIERS):
            if child in self.clues:
                yield f"modified by a {self.clues[child].strength} clue"
        path = list(self._path(head))
        if any(parse.deps[token] in SUBJECTS for token in path):
            yield "in a subject"
        elif any(parse.lemmas[token] == "be" and not parse.deps[token].startswith("aux") for token in path):
            yield "in a copular clause"
        if any(parse.deps[child] == "auxpass" for token in path for child in parse.children[token]):
            yield "in a passive clause"

    def polarity(self, match: Match, sentence: range) -> Iterator[str]:
        parse, head = self.parse, self._head(match)
        window = range(max(sentence.start, match.first - WINDOW), match.first)
        yield from self._word(match)
        if not self.ends[classes.NEGATORS].isdisjoint([*window, *self._children(match)]):
            yield "negated"
        if self._has_negated_subject(head):
            yield "its subject is negated"
        if parse.deps[head] in MODIFIERS + OBJECTS:
            yield f"modifies a {_prior(self.clues.get(parse.heads[head]))} word"
        yield from (f"modified by a {_prior(self.clues.get(c))} word" for c in self._children(match, MODIFIERS))
        conjuncts = self._children(match, ("conj",)) + ([parse.heads[head]] if parse.deps[head] == "conj" else [])
        yield from (f"conjoined with a {_prior(self.clues.get(other))} word" for other in conjuncts)
        yield from (
            f"after a {kind} shifter" for role, kind in SHIFTERS.items() if self.ends[role].intersection(window)
        )

    def _text(self, match: Match) -> str:
        return "".join(self.parse.words[match.first : match.last])

    def _word(self, match: Match) -> tuple[str, str]:
        return f"the word “{self._text(match)}”", f"{_prior(match.clue)} in the lexicon"

    def _head(self, match: Match) -> int:
        """A compound such as "well-being" is several tokens."""
        own, heads = range(match.first, match.last), self.parse.heads
        return next(token for token in own if heads[token] == token or heads[token] not in own)

    def _children(self, match: Match, links: Sequence[str] = ()) -> list[int]:
        own = range(match.first, match.last)
        outside = (child for token in own for child in self.parse.children[token] if child not in own)
        return [child for child in outside if not links or self.parse.deps[child] in links]

    def _path(self, token: int) -> Iterator[int]:
        yield token
        while self.parse.heads[token] != token:
            yield (token := self.parse.heads[token])

    def _intensifies(self, token: int, sentence: range) -> bool:
        if token not in self.ends[classes.INTENSIFIERS] or token + 1 not in sentence:
            return False
        return self.parse.tags[token + 1].startswith(INTENSIFIED.get(self.parse.tags[token][:2], ""))

    def _has_negated_subject(self, token: int) -> bool:
        parse = self.parse
        for above in self._path(token):
            subjects = [child for child in parse.children[above] if parse.deps[child] in SUBJECTS]
            if subjects or parse.deps[above] in CLAUSES:
                return any(self.ends[classes.NEGATORS].intersection([own, *parse.children[own]]) for own in subjects)
        return False
