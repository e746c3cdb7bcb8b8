from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from subjsite.archives.projects.importing import SAME_PEOPLE_HELP, import_from_path
from subjsite.commands import SiteCommand
from subjsite.errors import Refusal


class Command(SiteCommand):
    help = "Make a new project from an archive that export_project wrote."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="the archive")
        parser.add_argument("--name", default="", help="the project's name, if it should differ from the archive's")
        parser.add_argument(
            "--person",
            action="append",
            default=[],
            metavar="THERE=HERE",
            help="give this account the role and the work of that person in the archive; can be repeated",
        )
        parser.add_argument("--same-people", action="store_true", help=SAME_PEOPLE_HELP)

    def run(self, **options: Any) -> dict[str, Any]:
        if any("=" not in pair for pair in options["person"]):
            raise Refusal("--person needs the name in the archive and the account here, as in anna=anna.")
        people = dict(pair.rsplit("=", 1) for pair in options["person"])
        return import_from_path(
            options["path"], name=options["name"], people=people, same_people=options["same_people"]
        )
