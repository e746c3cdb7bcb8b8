from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from subjsite.accounts.projects import project_named
from subjsite.archives.projects.exporting import export_to_path
from subjsite.commands import SiteCommand


class Command(SiteCommand):
    help = "Write a whole project to one archive, which another site can import."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", help="its name or its slug")
        parser.add_argument("--output", type=Path, required=True, help="the zip to write")

    def run(self, **options: Any) -> dict[str, Any]:
        return export_to_path(project_named(options["project"]), options["output"])
