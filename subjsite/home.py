"""The data folder and the secret that is kept in it."""

import secrets
from pathlib import Path

from filelock import FileLock


def prepare_home(path: str) -> Path:
    home = Path(path).expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def stored_secret(home: Path) -> str:
    """Read the site's secret key, which the first process to ask for it generates."""
    path = home / "secret-key"
    with FileLock(home / "secret-key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
