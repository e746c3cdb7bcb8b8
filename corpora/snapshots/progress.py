"""A job's progress, written from a thread, because the job's own connection can only read while it holds one moment."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from subjsite.jobs.heartbeat import beating
from subjsite.jobs.models import Job
from subjsite.jobs.running import Run, Superseded

EVERY = 1.0
READING = 0.4  # its share of the job


@dataclass
class Progress:
    fraction: float = 0
    message: str = "Reading the corpus"
    superseded: bool = False

    def check(self) -> None:
        if self.superseded:
            raise Superseded

    def reach(self, fraction: float, message: str) -> None:
        self.check()
        self.fraction, self.message = fraction, message

    def following(self, chunks: Iterable[bytes], documents: int) -> Iterator[bytes]:
        for chunk in chunks:
            self.fraction += READING * chunk.count(b"\n") / documents
            yield chunk


@contextmanager
def reported(run: Run) -> Iterator[Progress]:
    progress = Progress()

    def report() -> None:
        if not run.owned.update(progress=progress.fraction, message=progress.message):
            progress.superseded = Job.objects.filter(pk=run.job.pk).exists()  # one that is deleted stops at its end

    with beating(report, every=EVERY):
        yield progress
