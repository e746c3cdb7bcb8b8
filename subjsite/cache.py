"""Where the rate limits count: in files, which outlast a restart and do not depend on Redis."""

from pathlib import Path
from typing import Any

from django.core.cache.backends.filebased import FileBasedCache
from filelock import FileLock


class FileCache(FileBasedCache):
    def __init__(self, folder: str, params: dict[str, Any]) -> None:
        super().__init__(folder, params)
        self.lock_file = Path(folder, "add.lock")

    def add(self, *args: Any, **options: Any) -> bool:
        """allauth uses this as a lock. Django's own is not atomic, so guesses sent at once would go uncounted."""
        with FileLock(self.lock_file):
            return super().add(*args, **options)
