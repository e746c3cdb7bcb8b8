"""Checking what a run is asked to do, before it starts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from corpora.selection import Selection
from lexicon.algorithms.seeds import PAPER_SEEDS, seeds_in
from lexicon.bootstrapping.guards import GUARDS, guards_for
from lexicon.bootstrapping.methods import DEFAULT_METHOD, METHODS
from lexicon.bootstrapping.running import CURRENT, NONE, SEED_ADVICE, bootstrap
from lexicon.bootstrapping.seeds import lacking
from subjsite.accounts.models import Project
from subjsite.errors import Refusal
from subjsite.jobs.queueing import Order
from subjsite.wording import listed

WORDS, MAX_WORDS, MAX_SEEDS, MAX_RIVALS = 500, 10_000, 10_000, 10


def bootstrap_order(
    project: Project,
    *,
    method: str = DEFAULT_METHOD,
    seeds: Sequence[str] = (),
    rivals: Sequence[Sequence[str]] = (),
    words: int = WORDS,
    pos: Sequence[str] = (),
    verdicts: str = CURRENT,
    unguarded: bool = False,
    **choice: Any,
) -> Order:
    """`choice` has any guards, where None is the default, and what `Selection.named` takes.

    Without seeds, the 2003 paper's are used. The order's `lacking_seeds` are those that the documents do not have.
    """
    if method not in METHODS:
        raise Refusal(f"There is no method “{method}”. Choose from: {', '.join(METHODS)}.", field="method")
    chosen = METHODS[method]
    if not 1 <= words <= MAX_WORDS:
        raise Refusal(f"The number of words must be from 1 to {MAX_WORDS:,}.", field="words")
    if beyond := sorted(set(pos) - set(chosen.pos)):
        raise Refusal(f"{chosen.title} cannot find “{beyond[0]}”. Choose from: {listed(chosen.pos)}.", field="pos")
    if rivals and not chosen.rivals:
        raise Refusal(f"{chosen.title} has no rival categories. Choose Basilisk, or leave them out.", field="rivals")
    if verdicts not in (CURRENT, NONE, *map(str, project.bootstrap_runs.values_list("pk", flat=True))):
        raise Refusal(f"Verdicts are “{CURRENT}”, “{NONE}” or the id of one of the project's runs.", field="verdicts")
    given = {name: value for name in GUARDS if (value := choice.pop(name, None)) is not None}
    guards = guards_for(chosen.guards, given, unguarded=unguarded)
    selection = Selection.named(project, **choice)
    own, *others = categories = _categories(seeds, rivals)
    absent = lacking(selection, (seed for category in categories for seed in category))
    for category in categories:
        if set(category) <= set(absent):
            message = f"The text of {selection} has none of these seeds: {listed(category)}. {SEED_ADVICE}"
            raise Refusal(message, field="seeds" if category is own else "rivals")
    kinds = [name for name in chosen.pos if name in (pos or ["noun"])]
    params = {
        "method": method,
        "selection": selection.to_data(),
        "parameters": {"seeds": own, "rivals": others, "words": words, "pos": kinds, **guards},
        "verdicts": verdicts,
        "lacking_seeds": absent,
        "idle_guards": [name for name in given if name not in guards],
    }
    return Order(bootstrap, f"Bootstrap words from {selection}", params)


def check_seeds(
    project: Project, *, seeds: Sequence[str] = (), rivals: Sequence[Sequence[str]] = (), **choice: Any
) -> dict[str, list[str]]:
    """Which seeds the documents have and lack, without starting a run."""
    wanted = {seed for category in _categories(seeds, rivals) for seed in category}
    absent = lacking(Selection.named(project, **choice), wanted)
    return {"found_seeds": sorted(wanted.difference(absent)), "lacking_seeds": absent}


def _categories(seeds: Sequence[str], rivals: Sequence[Sequence[str]]) -> list[list[str]]:
    """The seeds of the subjective category and then of each rival, tidied."""
    if len(rivals) > MAX_RIVALS:
        raise Refusal(f"There can be {MAX_RIVALS} rival categories at most.", field="rivals")
    categories = [seeds_in(" ".join(typed)) for typed in (seeds or PAPER_SEEDS, *rivals)]
    if not all(categories):
        raise Refusal("Give at least one word as a seed.", field="rivals" if categories[0] else "seeds")
    if sum(map(len, categories)) > MAX_SEEDS:
        raise Refusal(f"There can be {MAX_SEEDS:,} seeds at most.", field="seeds")
    if shared := [seed for seed, times in Counter(s for c in categories for s in c).items() if times > 1]:
        raise Refusal(f"A word can seed only one category: {listed(shared)}.", field="rivals")
    return categories
