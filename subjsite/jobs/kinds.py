"""The kinds of job. Each app registers its own when it loads."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from subjsite.jobs.models import Job, Queue

if TYPE_CHECKING:
    from subjsite.jobs.running import Run

Work = Callable[["Run"], None]


@dataclass(frozen=True)
class Kind:
    name: str
    work: Work
    queue: Queue
    discard: Callable[[Job], None] | None


KINDS: dict[str, Kind] = {}


def job_kind(
    name: str, *, queue: Queue = Queue.LONG, discard: Callable[[Job], None] | None = None
) -> Callable[[Work], Kind]:
    """Register a function as a kind of job. Stored jobs refer to it by `name`.

    The function must end in `run.finishing()`, and may be run again from the top: after its children finish, and
    after its worker dies. `discard` removes the hidden rows that a job leaves, however it ended.
    """

    def register(work: Work) -> Kind:
        KINDS[name] = Kind(name, work, queue, discard)
        return KINDS[name]

    return register
