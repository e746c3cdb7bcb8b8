"""Sharing documents out among annotators."""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import permutations

TRIES = 6  # teams compared for each document


def share_out(
    documents: Sequence[int],
    people: Sequence[int],
    *,
    per_document: int,
    overlap: float,
    seed: int,
    kept: Mapping[int, Collection[int]] | None = None,
) -> dict[int, list[int]]:
    """Give a random share `overlap` of the documents to `per_document` people each, and the rest to one person.

    Each place goes to someone with the fewest documents so far, and among those to whoever shares the fewest with
    the rest of that team. So loads differ by at most one, and all pairs share about as many documents.

    `kept` names the people who must stay on a document. They count towards its team and their own load, even if they
    are not in `people`, and the documents that several of them already share are the first to count as overlap.
    """
    if not 1 <= per_document <= len(people) or not 0 <= overlap <= 1:
        raise ValueError("per_document must be from 1 to the number of people, and overlap from 0 to 1.")
    chance = random.Random(seed)
    teams = {document: sorted((kept or {}).get(document, ())) for document in documents}
    order = chance.sample(documents, len(documents))
    order.sort(key=lambda document: len(teams[document]) < 2)
    cut = round(overlap * len(documents))
    shared, single = order[:cut], order[cut:]
    tally = _Tally(people, chance)
    for team in teams.values():
        tally.count(team, 1)
    # Up to a fair share of work done alone waits to be counted, or a quick annotator would be left out of the overlap.
    alone = Counter(person for document in single for person in teams[document])
    waiting = alone & Counter(dict.fromkeys(people, len(single) // len(people)))
    tally.loads.subtract(waiting)
    for document in sorted(shared, key=lambda document: not teams[document]):
        teams[document] = tally.filled(teams[document], per_document)
    tally.loads.update(waiting)
    for document in single:
        teams[document] = tally.filled(teams[document], 1)
    return teams


class _Tally:
    def __init__(self, people: Sequence[int], chance: random.Random) -> None:
        self.people, self.chance = people, chance
        self.loads: Counter[int] = Counter()
        self.pairs: Counter[tuple[int, ...]] = Counter()

    def filled(self, team: list[int], size: int) -> list[int]:
        if len(team) >= size:
            return team
        free = [person for person in self.people if person not in team]
        self.chance.shuffle(free)
        self.count(team, -1)
        self.count(full := self._best_team(team, free, size), 1)
        return full

    def count(self, team: list[int], step: int) -> None:
        for person in team:
            self.loads[person] += step
        for pair in permutations(team, 2):
            self.pairs[pair] += step

    def _best_team(self, team: list[int], free: list[int], size: int) -> list[int]:
        least = min(self.loads[person] for person in free)
        openers = [person for person in free if self.loads[person] == least][:TRIES]
        teams = (self._completed([*team, opener], free, size) for opener in openers)
        return min(teams, key=lambda team: sum(self.pairs[pair] for pair in permutations(team, 2)))

    def _completed(self, team: list[int], free: list[int], size: int) -> list[int]:
        def cost(person: int) -> tuple[int, int]:
            return self.loads[person], sum(self.pairs[person, other] for other in team)

        while len(team) < size:
            team.append(min((person for person in free if person not in team), key=cost))
        return team
