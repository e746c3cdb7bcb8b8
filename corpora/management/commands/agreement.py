from collections.abc import Iterable
from typing import Any

from django.core.management.base import CommandParser

from corpora.agreement.measures.scales import LEVELS
from corpora.agreement.measuring import Options, measure
from corpora.agreement.tables import INTERVALS, tables_of
from corpora.commands import add_narrowing, corpus_at, narrowing
from subjsite.commands import SiteCommand
from subjsite.table_files import text_of

BRIEF = ("labels", "labels-pairs", "spans", "spans-pairs", "breakdown")


class Command(SiteCommand):
    help = "Measure how well a corpus's annotators agree."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="PROJECT/CORPUS")
        parser.add_argument("--attribute", default="", metavar="NAME", help="the label to measure, or TYPE.NAME")
        parser.add_argument("--level", choices=LEVELS, default="", help="nominal, unless the scheme orders the values")
        parser.add_argument("--order", default="", metavar="a,b,c", help="the values, lowest first")
        parser.add_argument("--against", default="", metavar="LAYER", help="also compare this model's layer")
        parser.add_argument("--all", action="store_true", help="print every table of the dashboard")
        add_narrowing(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        self.everything = options["all"]
        chosen = {name: options[name] for name in ("attribute", "level", "order", "against")}
        return measure(corpus_at(options["corpus"]), Options(**chosen, **narrowing(options)))

    def describe(self, result: dict[str, Any]) -> Iterable[str]:
        tables = tables_of(result)
        for name, table in tables.items():
            if self.everything or name in BRIEF or name.endswith("-references"):
                yield from text_of(table)
        yield INTERVALS if tables else f"Agreement is undefined. {result['undefined']}"
