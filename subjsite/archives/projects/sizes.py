"""Analyses and models are packed inside an archive, and are read whole later. None may be larger than a real one."""

import zlib
from collections.abc import Iterator
from contextlib import suppress

from django.core.files.storage import default_storage

from classifiers.models import ModelVersion
from corpora.models import Analysis
from lexicon.models import BootstrapRun, DocumentPatterns
from subjsite.accounts.models import Project
from subjsite.archives.container import CHUNK, Damaged, size_inside
from subjsite.archives.projects.contents import rows_in
from subjsite.archives.rows import Model
from subjsite.database import ids_in_batches
from subjsite.errors import Refusal

PER_DOCUMENT, PER_CHARACTER = 2**14, 200  # bytes. An analysis of ordinary prose takes under 10 a character.
PACKED: list[tuple[Model, str, str]] = [
    (Analysis, "parse", "document"),
    (DocumentPatterns, "readings", "analysis__document"),
]
MAX_FILES: list[tuple[Model, str, int]] = [
    (ModelVersion, "file", 2**28),
    (ModelVersion, "network", 2**31),
    (BootstrapRun, "ranking", 2**28),
]


def check_sizes(project: Project) -> None:
    for model, column, document in PACKED:
        for ids in ids_in_batches(rows_in(project, model), 20):
            rows = model._base_manager.filter(pk__in=ids)
            for packed, name, length in rows.values_list(column, f"{document}__name", f"{document}__length"):
                limit = PER_DOCUMENT + PER_CHARACTER * length
                if any(size > limit for size in _sizes_so_far(packed)):
                    raise Damaged(f"the analysis of “{name}” is far larger than its text could give")
    for model, column, limit in MAX_FILES:
        for name in set(filter(None, rows_in(project, model).values_list(column, flat=True))):
            with suppress(FileNotFoundError), default_storage.open(name) as file:  # the other site had lost it
                if max(file.size, size_inside(file)) > limit:
                    what = f"{model._meta.verbose_name}'s {column}"
                    raise Refusal(f"A {what} in this archive is larger than the limit of {limit >> 20:,} MB.")


def _sizes_so_far(packed: bytes) -> Iterator[int]:
    unpacker, size = zlib.decompressobj(), 0
    try:
        while part := unpacker.decompress(packed, CHUNK):
            packed, size = unpacker.unconsumed_tail, size + len(part)
            yield size
    except zlib.error:
        raise Damaged("an analysis cannot be read") from None
