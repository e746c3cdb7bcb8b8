"""Whether the site can write its files, has room for more, and keeps them from other users."""

import os
import shlex
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from subjsite.doctor.database import sqlite_file
from subjsite.doctor.findings import Finding, State, first_line
from subjsite.home import is_open
from subjsite.outages import RESERVE


def check_storage() -> Iterator[Finding]:
    remedy = (
        "Run Subjsite as the owner of the data folder, give that user the right to write there, and free some disk."
    )
    name = f"doctor-{uuid.uuid4().hex}"
    try:
        with tempfile.TemporaryFile(dir=settings.HOME):
            pass
        try:
            name = default_storage.save(name, ContentFile(b"probe"))
        finally:
            default_storage.delete(name)
    except OSError as error:
        yield Finding(State.FAILED, f"A file cannot be stored: {first_line(error)}.", remedy)
    else:
        yield Finding(State.OK, f"Files can be stored in {settings.MEDIA_ROOT}.")
    if (file := sqlite_file()) and file.exists() and not os.access(file, os.W_OK):
        yield Finding(State.FAILED, f"{file} cannot be written.", remedy)


def check_disk() -> Iterator[Finding]:
    """Each disk once. A large upload lies in the temporary folder first."""
    file = sqlite_file()
    places = [settings.HOME, Path(settings.MEDIA_ROOT), *([file.parent] if file else []), Path(tempfile.gettempdir())]
    disks = {place.stat().st_dev: place for place in reversed(places) if place.is_dir()}
    for place in reversed(disks.values()):
        free = shutil.disk_usage(place).free
        message = f"The disk of {place} has {free / 10**9:,.2f} GB free."
        remedy = "Free some space, or move the folder to a larger disk (SUBJSITE_HOME and TMPDIR name the folders)."
        if free < RESERVE:
            yield Finding(State.FAILED, message, remedy)
        elif free < settings.MAX_UPLOAD_BYTES:
            yield Finding(State.WARNING, f"{message} The largest upload would not fit.", remedy)
        else:
            yield Finding(State.OK, message)


def check_modes() -> Iterator[Finding]:
    """Every start closes what it may in the data folder, so this finds what it could not or should not close."""
    home, database = settings.HOME, sqlite_file()
    secrets = [home / "secret-key", Path(settings.MEDIA_ROOT), *([database] if database else [])]
    exposed = list(filter(is_open, secrets))
    for path in exposed:
        remedy = f"As its owner, run: chmod go-rwx {shlex.quote(str(path))}"
        yield Finding(State.FAILED, f"Others than its owner have access to {path}.", remedy)
    if is_open(home):
        remedy = "Move the data to a folder of its own, with mode 700, and set SUBJSITE_HOME to that."
        yield Finding(State.WARNING, f"Others than its owner have access to the data folder, {home}.", remedy)
    elif not exposed:
        yield Finding(State.OK, "Only their owner has access to the data folder and the secret key.")
