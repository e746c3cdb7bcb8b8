from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from classifiers.active.curves import curve_of, curve_order, curve_svg, curve_table
from classifiers.commands import add_model_and_corpora, choice, version_at
from subjsite.commands import SiteCommand, write_output
from subjsite.jobs.foreground import run_now
from subjsite.table_files import csv_of, text_of
from subjsite.tables import Table


class Command(SiteCommand):
    help = "See whether more labels would help. It trains a model's method on growing shares of the documents."

    def add_arguments(self, parser: CommandParser) -> None:
        add_model_and_corpora(parser)
        parser.add_argument("--csv", type=Path, metavar="FILE", help="also write the table as CSV")
        parser.add_argument("--svg", type=Path, metavar="FILE", help="also write the chart")

    def run(self, **options: Any) -> dict[str, Any]:
        version = version_at(options["model"])
        result = run_now(curve_order(version, **choice(options)), project=version.project)
        table = curve_table(curve := curve_of(version))
        if options["csv"]:
            write_output(options["csv"], [csv_of([table])])
        if options["svg"]:
            write_output(options["svg"], [curve_svg(curve)])
        return result | {"table": table.to_data()}

    def describe(self, result: dict[str, Any]) -> list[str]:
        return [*text_of(Table.from_data(result["table"])), result["summary"]]
