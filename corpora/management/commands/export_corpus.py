from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpora.commands import add_narrowing, corpus_at, narrowing
from corpora.exporting.export import Export
from corpora.exporting.formats import JSONL, NAMES
from corpora.labels import STATUSES, with_status
from corpora.models import Layer
from corpora.selection import Selection
from subjsite.commands import SiteCommand, write_output
from subjsite.wording import counted


class Command(SiteCommand):
    help = "Write a corpus and its annotations to a file."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="PROJECT/CORPUS")
        parser.add_argument("--format", choices=NAMES, type=str.lower, default=JSONL, help="csv means sentences.csv")
        parser.add_argument("--output", required=True, type=Path)
        parser.add_argument("--layer", action="append", default=[], help="only this layer; repeatable")
        parser.add_argument("--type", action="append", default=[], help="only annotations of this type; repeatable")
        parser.add_argument("--status", choices=STATUSES, help="only documents with this status")
        add_narrowing(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        corpus, output = corpus_at(options["corpus"]), options["output"]
        layers = corpus.layers.shown()
        documents = Selection.named(corpus.project, [corpus.name], **narrowing(options)).documents()
        if options["status"]:
            people = layers.exclude(kind=Layer.Kind.MODEL).values_list("pk", flat=True)
            documents = with_status(documents, list(people), options["status"])
        export = Export(
            corpus, documents, layers, format=options["format"], layer=options["layer"], types=options["type"]
        )
        write_output(output, export.hand_out())
        return export.outcome() | {"summary": f"Wrote {counted(export.documents, 'document')} to {output}."}
