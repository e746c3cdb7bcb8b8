"""A lexicon's words as the sets that the 2003 classifier counts."""

from collections import defaultdict
from collections.abc import Iterator

from classifiers.algorithms.resources import Resources
from corpora.text.parse import Parse
from lexicon.clues import STRONG, WEAK, Clue, Match, Matcher, Word
from lexicon.word_classes import BOOTSTRAPPED, MANUAL, role_of
from subjsite.wording import listed

ALGORITHMS = {"basilisk": "BA", "metaboot": "MB", "hybrid": "Hybrid"}


class WordSets:
    """Each of the lexicon's sets is split by strength, and the runs of one bootstrapping algorithm are pooled.

    Clues that are in no such set are the "other" manual sets, so that a lexicon without sets counts too.
    """

    def __init__(self, resources: Resources) -> None:
        nouns: dict[str, list[Clue]] = defaultdict(list)
        manual: dict[str, list[Clue]] = defaultdict(list)
        for name, members in resources.sets.items():
            if role_of(name) in MANUAL:
                for clue in members:
                    manual[f"{clue.strength or WEAK} words of {name}"].append(clue)
            elif role_of(name) == BOOTSTRAPPED and any(clue.words[0].pos == "noun" for clue in members):
                for clue in members:
                    nouns[noun_set(ALGORITHMS[name.partition("-")[0]], clue.strength or WEAK)].append(clue)
        in_sets = {clue.words for members in (nouns | manual).values() for clue in members}
        for clue in resources.clues:
            if clue.words not in in_sets:
                manual[f"other {clue.strength} clues"].append(clue)
        self.nouns, self.manual = sorted(nouns), sorted(manual)
        self.strong_nouns = [name for short in ALGORITHMS.values() if (name := noun_set(short, STRONG)) in nouns]
        self._names: dict[tuple[Word, ...], set[str]] = defaultdict(set)
        for name, members in (nouns | manual).items():
            for clue in members:
                self._names[clue.words].add(name)
        self._matcher = Matcher(Clue(words, WEAK) for words in self._names)

    def noun_notes(self) -> list[str]:
        hybrid = any(name.startswith(ALGORITHMS["hybrid"]) for name in self.nouns)
        origin = (
            " The Hybrid ones come from a bootstrapping method that the 2003 paper does not have." if hybrid else ""
        )
        return [f"The SubjNoun sets are {listed(self.nouns)}.{origin}"] if self.nouns else []

    def found(self, parse: Parse) -> Iterator[list[tuple[Match, set[str]]]]:
        """For each sentence, the spans that are in any set, with the names of their sets."""
        for matches in self._matcher.matches(parse):
            yield [
                (match, {name for clue in self._matcher.rivals(parse, match) for name in self._names[clue.words]})
                for match in matches
            ]


def noun_set(algorithm: str, strength: str) -> str:
    return f"{algorithm}-{strength.title()} nouns"
