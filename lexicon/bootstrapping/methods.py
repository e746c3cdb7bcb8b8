"""The methods that a run can use. The first is the default."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from subjsite.jobs.running import Run

if TYPE_CHECKING:  # SciPy is slow to import
    from lexicon.algorithms.extractions import PatternTable, Proposal


@dataclass(frozen=True)
class Inputs:
    run: Run  # for progress: a method may take it from 0.8 to 0.95
    tables: dict[str, "PatternTable"]  # by part of speech: nouns, and those in parameters["pos"]
    verdicts: dict[tuple[str, str], str]  # (word, part of speech): strong, weak or objective
    parameters: dict[str, Any]  # seeds, words, pos and the guards


class Method(NamedTuple):
    title: str
    propose: Callable[[Inputs], Iterator["Proposal"]]  # best first, and never a seed or an objective word
    pos: tuple[str, ...] = ("noun",)  # what it can find


def _basilisk(inputs: Inputs) -> Iterator["Proposal"]:
    from lexicon.algorithms.basilisk import basilisk
    from lexicon.algorithms.extractions import Extractions

    guards = {name: inputs.parameters[name] for name in ("min_patterns", "max_nouns")}
    return basilisk(Extractions(inputs.tables["noun"], **guards), set(inputs.parameters["seeds"]))


METHODS = {
    "basilisk": Method("Basilisk", _basilisk),
}
DEFAULT_METHOD = next(iter(METHODS))
