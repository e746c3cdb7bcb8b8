"""The methods that a run can use. The first is the default."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from io import BytesIO
from typing import TYPE_CHECKING, Any, NamedTuple

from lexicon.bootstrapping.reranking import taught
from lexicon.review.verdicts import OBJECTIVE
from subjsite.jobs.running import Run

if TYPE_CHECKING:  # SciPy is slow to import
    from lexicon.algorithms.extractions import Extractions, PatternTable, Proposal


@dataclass(frozen=True)
class Inputs:
    run: Run  # for progress: a method may take it from 0.8 to 0.95
    tables: dict[str, "PatternTable"]  # by part of speech: nouns, and those in parameters["pos"]
    verdicts: dict[tuple[str, str], str]  # (word, part of speech): strong, weak or objective
    parameters: dict[str, Any]  # seeds, rivals, words, pos and the guards
    ranking: BytesIO = field(default_factory=BytesIO)  # where a method that learns in review writes what it needs


class Method(NamedTuple):
    title: str
    propose: Callable[[Inputs], Iterator["Proposal"]]  # best first, and never a seed or an objective word
    pos: tuple[str, ...] = ("noun",)  # what it can find
    guards: Mapping[str, float] = {}  # those that it has, with their defaults
    rivals: bool = False  # whether it can grow rival categories


def _hybrid(inputs: Inputs) -> Iterator["Proposal"]:
    from lexicon.algorithms.hybrid import hybrid, ranking_of

    tables, seeds = {pos: inputs.tables[pos] for pos in inputs.parameters["pos"]}, set(inputs.parameters["seeds"])
    if not any(table.words for table in tables.values()):
        return iter(())
    ranking = ranking_of(tables, seeds, lambda done: inputs.run.progress(0.8 + 0.1 * done, "Encoding the words"))
    ranking = taught(ranking, inputs.verdicts)
    inputs.ranking.write(ranking.to_bytes())
    return hybrid(ranking, tables, seeds)


def _extractions(inputs: Inputs, *guards: str) -> "Extractions":
    from lexicon.algorithms.extractions import Extractions

    rejected = [word for (word, pos), verdict in inputs.verdicts.items() if (pos, verdict) == ("noun", OBJECTIVE)]
    return Extractions(inputs.tables["noun"], barred=rejected, **{name: inputs.parameters[name] for name in guards})


def _basilisk(inputs: Inputs) -> Iterator["Proposal"]:
    from lexicon.algorithms.basilisk import basilisk

    extractions, chosen = _extractions(inputs, "min_patterns", "max_nouns"), inputs.parameters
    return basilisk(extractions, chosen["seeds"], chosen["rivals"], smoothing=chosen["smoothing"])


def _metaboot(inputs: Inputs) -> Iterator["Proposal"]:
    from lexicon.algorithms.metaboot import metaboot

    extractions = _extractions(inputs, "min_patterns", "max_patterns", "max_nouns")
    return metaboot(extractions, inputs.parameters["seeds"], min_score=inputs.parameters["min_score"])


METHODS = {
    "hybrid": Method("Hybrid", _hybrid, pos=("noun", "adj", "verb")),
    "basilisk": Method("Basilisk", _basilisk, guards={"min_patterns": 3, "max_nouns": 15, "smoothing": 5}, rivals=True),
    "metaboot": Method(
        "Meta-Bootstrapping", _metaboot, guards={"min_patterns": 1, "max_patterns": 40, "max_nouns": 15, "min_score": 0}
    ),
}
DEFAULT_METHOD = next(iter(METHODS))
