from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from lexicon.senses.exchange import RATER_HELP, sense_import_order
from subjsite.accounts.projects import project_to_write
from subjsite.commands import SiteCommand
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Import S, O and B labels from a table. It has the columns key and label, and perhaps rater."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("path", metavar="PATH", type=Path)
        parser.add_argument("--rater", default="", metavar="NAME", help=RATER_HELP)

    def run(self, **options: Any) -> dict[str, Any]:
        order = sense_import_order(
            file_name=options["path"].name, rater=options["rater"], path=options["path"].absolute()
        )
        with project_to_write(options["project"]) as project:
            return run_now(order, project=project)
