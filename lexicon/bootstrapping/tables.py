"""The patterns of a selection of documents."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from corpora.analysis import each_parse
from corpora.selection import Selection
from lexicon.algorithms.patterns import readings
from subjsite.jobs.running import Run

if TYPE_CHECKING:
    from lexicon.algorithms.extractions import PatternTable


def pattern_tables(run: Run, selection: Selection, pos: Iterable[str], *, until: float) -> dict[str, "PatternTable"]:
    """A table for each of these parts of speech."""
    from lexicon.algorithms.extractions import PatternTable  # SciPy is slow to import

    batches = each_parse(run, selection.documents(), "Reading extraction patterns", until=until)
    read = [readings(parse) for batch in batches for _, parse in batch]
    return {name: PatternTable.of(document[name] for document in read) for name in pos}
