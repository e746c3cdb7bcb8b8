from pathlib import Path
from typing import Any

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
            with output.open("wb") as file:
                for chunk in jsonl_chunks(documents, layers):
                    file.write(chunk)
                    count += chunk.count(b"\n")
        except OSError as error:
            raise Refusal(f"{output} cannot be written: {error.strerror}.") from None
        return {"documents": count, "summary": f"Wrote {counted(count, 'document')} to {output}."}
