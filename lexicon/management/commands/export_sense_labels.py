from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from lexicon.senses.exchange import export_labels
from subjsite.accounts.projects import project_named
from subjsite.commands import SiteCommand, write_output
from subjsite.spreadsheets import csv_chunks
from subjsite.wording import counted


class Command(SiteCommand):
    help = "Write each rater's sense labels as CSV."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("--output", required=True, type=Path)
        parser.add_argument("--settled", action="store_true", help="one label a sense, the model-labelled ones too")

    def run(self, **options: Any) -> dict[str, Any]:
        rows = export_labels(project_named(options["project"]), settled=options["settled"])
        write_output(options["output"], csv_chunks(rows))
        return {"labels": len(rows) - 1, "summary": f"Wrote {counted(len(rows) - 1, 'label')} to {options['output']}."}
