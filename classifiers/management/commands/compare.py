from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from classifiers.commands import local_name
from classifiers.reports.comparing import compare
from classifiers.reports.results import intervals_of
from subjsite.accounts.projects import project_named, split_address
from subjsite.commands import SiteCommand, write_output
from subjsite.table_files import csv_of, latex_of, text_of
from subjsite.tables import Table


class Command(SiteCommand):
    help = "Compare two models with McNemar's test. It counts the cases that both were scored on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", metavar="PROJECT/MODEL")
        parser.add_argument("other", metavar="MODEL")
        for side in ("first", "second"):
            text = "an evaluation's id, or 0 for the scores from training (default: what shares most cases)"
            parser.add_argument(f"--{side}-evaluation", type=int, metavar="ID", help=text)
        parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the tables as CSV")
        parser.add_argument("--latex", type=Path, metavar="FILE", help="also write the tables as LaTeX")

    def run(self, **options: Any) -> dict[str, Any]:
        project, first = split_address(options["model"])
        evaluations = options["first_evaluation"], options["second_evaluation"]
        comparison = compare(project_named(project), first, local_name(options, options["other"]), *evaluations)
        if options["csv"]:
            write_output(options["csv"], [csv_of(comparison.tables())])
        if options["latex"]:
            write_output(options["latex"], [latex_of(comparison.tables(), intervals_of(comparison.first.version))])
        return comparison.as_data()

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        for data in result["tables"]:
            table = Table.from_data(data)
            table.notes = tuple(note for note in table.notes if note not in result["warnings"])  # they are printed last
            yield from text_of(table)
        yield result["summary"]
