"""The data folder, which only its owner can read, and the secret that is kept in it."""

import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from subjsite.errors import Refusal

OTHERS = stat.S_IRWXG | stat.S_IRWXO
STARTED = "started"  # the file by which a worker knows the web server's data folder


def prepare_home(path: str, *, databases: list[str]) -> Path:
    """`databases` are made here, empty, because SQLite would let anyone read them. Their WAL takes the same mode."""
    home = Path(path).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in ("secret-key", *databases):
            with suppress(FileExistsError):
                (home / name).touch(mode=0o600, exist_ok=False)
    except OSError as error:
        raise Refusal(f"{home} cannot be the data folder: {error.strerror}. SUBJSITE_HOME names another.") from None
    with suppress(OSError):  # an entry may go while it is looked at
        if is_open(home) and not _is_common_ground(home):
            _close(home)
    for file in (home / "secret-key", *home.glob("subjsite.sqlite3*"), *home.glob("broker.sqlite3*")):
        _close(file)
    if is_open(files := home / "files"):
        for stored in (*files.rglob("*"), files):
            _close(stored)
    return home


def stored_secret(home: Path) -> str:
    """Read the site's secret key, which the first process to ask for it generates."""
    path = home / "secret-key"
    try:
        with FileLock(home / "secret-key.lock"):
            if not path.read_text():
                path.write_text(secrets.token_urlsafe(50))
            return path.read_text()
    except OSError as error:
        raise Refusal(f"{path} cannot be used: {error.strerror}. Run Subjsite as the data folder's owner.") from None


def is_open(path: Path) -> bool:
    return path.exists() and bool(path.stat().st_mode & OTHERS)


def _is_common_ground(folder: Path) -> bool:
    """Closing a folder such as /tmp or /srv would shut other people out of their own files."""
    status = folder.stat()
    if status.st_mode & stat.S_ISVTX or (status.st_uid == 0 and len(folder.parts) <= 2):
        return True
    return any(entry.lstat().st_uid != os.getuid() for entry in folder.iterdir() if entry.name != "lost+found")


def _close(path: Path) -> None:
    with suppress(OSError):  # a WAL file may just have gone, and some network file systems have no modes
        if is_open(path) and not path.is_symlink():
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~OTHERS)
