"""Small pattern tables, written as each pattern's nouns."""

import random

from lexicon.algorithms.extractions import Extractions, PatternTable
from lexicon.algorithms.patterns import Reading

WORKED = {"p1": "abx", "p2": "abcxy", "p3": "ay"}


def table(patterns, **guards):
    readings = (Reading(list(nouns), [pattern] * len(nouns), list(nouns)) for pattern, nouns in patterns.items())
    return Extractions(PatternTable.of(readings), **guards)


def best(scores, count):
    return sorted(scores, key=lambda name: (-round(scores[name], 12), name))[:count]


def random_patterns(seed):
    chance, nouns = random.Random(seed), [f"n{number}" for number in range(60)]
    return {f"p{number}": set(chance.sample(nouns, chance.randint(1, 8))) for number in range(80)}, nouns
