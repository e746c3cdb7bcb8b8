from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from lexicon.lexicons import lexicon_import_order
from subjsite.accounts.projects import project_to_write, split_address
from subjsite.commands import SiteCommand
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Import a .tff file into a lexicon. The project and the lexicon are created if they are new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("lexicon", metavar="PROJECT/LEXICON")
        parser.add_argument("path", metavar="PATH", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        project_name, name = split_address(options["lexicon"])
        order = lexicon_import_order(lexicon=name, file_name=options["path"].name, path=options["path"].absolute())
        with project_to_write(project_name) as project:
            return run_now(order, project=project)
