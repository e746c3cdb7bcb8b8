"""What an experiment is given. Each paper's module turns it into tables, with `tables(inputs)`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from classifiers.algorithms.resources import Resources
from classifiers.algorithms.swsd import Example
from classifiers.algorithms.tasks import Text


@dataclass
class Inputs:
    texts: list[Text]
    resources: Resources
    sense_examples: list[Example] = field(default_factory=list)  # keyed by the hash of their text, as texts are
    seed: int = 0
    folds: int | None = None  # None means as many as the paper has
    features: Sequence[str] = ()  # the feature sets of the 2003 classifier; none means all
    progress: Callable[[float], None] = lambda _: None  # takes the share that is done

    def part(self, start: float, end: float) -> Callable[[float], None]:
        """The progress of a step that fills the bar from `start` to `end`."""
        return lambda done: self.progress(start + done * (end - start))
