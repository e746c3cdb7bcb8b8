import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandParser

from corpora.commands import add_narrowing, corpus_at, narrowing
from corpora.exporting import jsonl_chunks
from corpora.selection import Selection
from subjsite.accounts.projects import named
from subjsite.commands import SiteCommand
from subjsite.errors import Refusal
from subjsite.wording import counted


class Command(SiteCommand):
    help = "Write a corpus and its annotations to a file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="PROJECT/CORPUS")
        parser.add_argument("--format", choices=["jsonl"], default="jsonl")
        parser.add_argument("--output", required=True, type=Path)
        parser.add_argument("--layer", action="append", default=[], help="only this layer; repeatable")
        add_narrowing(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        corpus, output = corpus_at(options["corpus"]), options["output"]
        layers = [named(corpus.layers.shown(), name) for name in options["layer"]] or corpus.layers.shown()
        documents = Selection.named(corpus.project, [corpus.name], **narrowing(options)).documents()
        count = 0
        try:
            with _replacing(output) as file:
                for chunk in jsonl_chunks(documents, layers):
                    file.write(chunk)
                    count += chunk.count(b"\n")
        except OSError as error:
            raise Refusal(f"{output} cannot be written: {error.strerror}.") from None
        return {"documents": count, "summary": f"Wrote {counted(count, 'document')} to {output}."}


@contextmanager
def _replacing(output: Path) -> Iterator[IO[bytes]]:
    """Write beside the file and rename at the end, so that a failure leaves an older export as it was."""
    if output.exists() and not output.is_file():  # a pipe or a device must not be renamed over
        with output.open("wb") as file:
            yield file
        return
    output = output.resolve()
    part = output.with_name(f".{output.name[:50]}.{os.getpid()}.part")
    try:
        with part.open("wb") as file:
            if output.exists():
                shutil.copymode(output, part)
            yield file
        part.replace(output)
    finally:
        part.unlink(missing_ok=True)
