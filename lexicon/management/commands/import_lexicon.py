from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from lexicon.clues import POLARITIES
from lexicon.transfer import LIST_STRENGTHS, lexicon_import_order
from subjsite.accounts.projects import project_to_write, split_address
from subjsite.commands import SiteCommand
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Import a .tff file, a table or a word list. The lexicon is created if it is new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("lexicon", metavar="PROJECT/LEXICON")
        parser.add_argument("path", metavar="PATH", type=Path)
        parser.add_argument(
            "--strength", choices=LIST_STRENGTHS, default="", help="if the file gives none; default: weak"
        )
        parser.add_argument("--polarity", choices=POLARITIES, default="", help="if the file gives none")
        parser.add_argument("--set", default="", help="put all the file's entries into this set")

    def run(self, **options: Any) -> dict[str, Any]:
        (project_name, name), path = split_address(options["lexicon"]), options["path"]
        chosen = {option: options[option] for option in ("strength", "polarity", "set")}
        order = lexicon_import_order(lexicon=name, file_name=path.name, path=path.absolute(), **chosen)
        with project_to_write(project_name) as project:
            return run_now(order, project=project)
