"""The checks behind `subjsite doctor`. None of them migrates, downloads or waits long."""

from collections.abc import Callable, Collection, Iterable

from subjsite.doctor import database, folders, queues, resources
from subjsite.doctor.findings import Finding

Check = Callable[[], Iterable[Finding]]

PARTS: dict[str, Check] = {
    "database": database.check_database,
    "broker": queues.check_broker,
    "workers": queues.check_workers,
    "models": resources.check_models,
    "storage": folders.check_storage,
    "disk": folders.check_disk,
    "modes": folders.check_modes,
}


def examine(parts: Collection[str]) -> list[dict[str, str]]:
    """The findings for these parts, in the order of `PARTS`."""
    chosen = ((part, check) for part, check in PARTS.items() if part in parts)
    return [{"part": part, **finding._asdict()} for part, check in chosen for finding in check()]
