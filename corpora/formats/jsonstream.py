"""The objects of another tool's JSON file, one at a time, whether they stand in a list or follow each other."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from corpora.formats import jsonl
from corpora.formats.files import File, of_kind
from corpora.formats.report import Report, at, place
from corpora.formats.values import object_of
from subjsite.errors import Refusal
from subjsite.jsontext import load_json

CHUNK = 2**18
LONGEST_TOKEN = 20  # an error this near the end of a chunk may only be where the chunk was cut
BETWEEN = re.compile(r"[\s,\[\]]*")
PEEK = 5

Object = dict[str, Any]


def looks_like(files: list[File], fits: Callable[[Object], bool]) -> bool:
    """Whether each of the first files that holds anything has a fitting object among its first."""
    if jsonl.recognises(files):
        with suppress(Refusal):  # the JSON lines reader will name the fault
            chosen = [file for file in files if file.suffix in jsonl.SUFFIXES][:PEEK]
            return {any(found) for file in chosen if (found := _peek(file, fits))} == {True}
    return False


def is_broken_list(files: list[File]) -> bool:
    """Whether this is one JSON list with a fault in its first object, which so cannot show its format."""
    if len(files) != 1 or not jsonl.recognises(files):
        return False
    with files[0].open() as stream:
        if not jsonl.decoded(stream).read(CHUNK).lstrip().startswith("["):
            return False
    try:
        next(_sources(files[0]), None)
    except Refusal:
        return True
    return False


def _peek(file: File, fits: Callable[[Object], bool]) -> list[bool]:
    found = []
    for _, source, _ in islice(_sources(file), PEEK):
        found.append(isinstance(data := json.loads(source), dict) and fits(data))
        if found[-1]:
            break
    return found


def objects(files: list[File], report: Report) -> Iterator[tuple[File, int, int, Object]]:
    """Each object with its file, the line on which it starts, and its number in the file."""
    files = of_kind(files, jsonl.SUFFIXES, report)
    total, before = sum(file.size for file in files), 0
    for file in files:
        for number, (line, source, position) in enumerate(_sources(file), start=1):
            with at(file.name, line):
                data = _checked(source)
            report.progress = (before + position) / total
            yield file, line, number, data
        before += file.size


def _sources(file: File) -> Iterator[tuple[int, str, int]]:
    """Each object's line, its JSON, and how many bytes have been read."""
    with file.open() as stream:
        text = jsonl.decoded(stream)
        buffer, start, line, open_lists, more = "", 0, 1, 0, "."
        while True:
            gap = BETWEEN.match(buffer, start)[0]  # type: ignore[index]
            start, line = start + len(gap), line + gap.count("\n")
            open_lists += gap.count("[") - gap.count("]")
            if start == len(buffer) and not more:
                break
            if end := _end_of_object(buffer, start, file, line, is_last=not more):
                yield line, buffer[start:end], stream.tell()
                start, line = end, line + buffer.count("\n", start, end)
            elif len(buffer) - start > jsonl.MAX_LINE:
                limit = f"{jsonl.MAX_LINE:,} characters"
                raise Refusal(f"{place(file.name, line)}: The object is longer than the limit of {limit}.")
            else:
                more = text.read(max(CHUNK, len(buffer) - start))
                buffer, start = buffer[start:] + more, 0
    if open_lists:
        raise Refusal(f"{place(file.name, line)}: The list is not closed. The file may be truncated.")


def _end_of_object(buffer: str, start: int, file: File, line: int, *, is_last: bool) -> int | None:
    """None if the buffer ends first."""
    try:
        return json.JSONDecoder().raw_decode(buffer, start)[1]
    except json.JSONDecodeError as error:
        cut_off = error.pos == len(buffer) or error.msg.startswith("Unterminated")
        if not is_last and (cut_off or error.pos > len(buffer) - LONGEST_TOKEN):
            return None
        where = place(file.name, line + buffer.count("\n", start, error.pos))
        cause = error.msg.removesuffix(" at").removesuffix(" starting") + "." + " The file may be truncated." * cut_off
        raise Refusal(f"{where}: This is not valid JSON: {cause}") from None
    except (RecursionError, ValueError):
        raise Refusal(f"{place(file.name, line)}: The JSON is nested too deeply, or has too long a number.") from None


def _checked(source: str) -> Object:
    """Python's parser, which finds where an object ends, lets through what cannot be stored."""
    try:
        return object_of(load_json(source.encode()), "Each record")
    except UnicodeEncodeError:
        raise Refusal("The record is not UTF-8, which JSON must be. Save the file as UTF-8.") from None
