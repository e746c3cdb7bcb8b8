"""A snapshot's zip. The card is worked out from the records as written, so it cannot describe any others."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import IO, Any, Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import orjson

from corpora.formats.snapshot import CARD, GUIDELINES, README, RECORDS, SCHEME
from corpora.scheme import Scheme
from corpora.snapshots.agreeing import agreement_of, suggestions_of
from corpora.snapshots.counting import counts_of
from corpora.snapshots.pseudonyms import Disguise
from corpora.snapshots.readme import readme_of

CHUNK = 2**20


@dataclass(frozen=True)
class Setting:
    """All that a snapshot holds beside its records."""

    name: str
    project: str
    description: str
    corpus: str
    at: datetime
    scheme: Scheme
    guidelines: str
    guidelines_at: datetime | None
    pseudonymous: bool = False

    def disguised(self, disguise: Disguise) -> Self:
        """Prose gets no pseudonyms: "ask person-2, who leads the project" would say who that is."""
        prose: dict[str, Any] = {
            field: disguise.names.replaced(getattr(self, field), True)
            for field in ("project", "description", "corpus", "guidelines")
        }
        return replace(self, **prose, scheme=disguise.scheme(self.scheme), pseudonymous=True)


def card_of(setting: Setting, records: IO[bytes]) -> tuple[dict[str, Any], str]:
    """The card as data and in Markdown."""

    def read() -> Iterator[dict[str, Any]]:
        records.seek(0)
        return map(orjson.loads, records)

    counts = counts_of(read(), setting.scheme)
    agreement, tables = agreement_of(read, setting.scheme, counts["annotators"])
    card = {
        "name": setting.name,
        "project": setting.project,
        "description": setting.description,
        "corpus": setting.corpus,
        "created_at": setting.at,
        "pseudonymous": setting.pseudonymous,
        "records_sha256": checksum(records),
        **counts,
        "agreement": agreement,
        "suggestions": suggestions_of(read(), counts["annotators"]),
        "scheme": setting.scheme.to_data(),
        "guidelines": setting.guidelines_at,
    }
    return card, readme_of(card, setting.scheme, tables)


def pack(target: IO[bytes], setting: Setting, records: IO[bytes], card: dict[str, Any], readme: str) -> None:
    papers = {README: readme.encode(), CARD: pretty(card), SCHEME: pretty(card["scheme"])}
    if setting.guidelines_at:
        papers[GUIDELINES] = setting.guidelines.encode()
    members: dict[str, Iterable[bytes]] = {name: [paper] for name, paper in papers.items()}
    with ZipFile(target, "w") as archive:
        for name, chunks in (members | {RECORDS: _chunks(records)}).items():
            info = ZipInfo(name, setting.at.timetuple()[:6])
            info.compress_type, info.external_attr = ZIP_DEFLATED, 0o100644 << 16
            with archive.open(info, "w", force_zip64=name == RECORDS) as member:
                member.writelines(chunks)


def pretty(value: Any) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)


def checksum(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in _chunks(file):
        digest.update(chunk)
    return digest.hexdigest()


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    return iter(partial(file.read, CHUNK), b"")
