from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from subjsite.archives.restore import restore
from subjsite.commands import SiteCommand


class Command(SiteCommand):
    help = "Make the site what it was when a backup was written."
    migrates = False  # not before the backup has proved whole

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a file that `backup` wrote")
        parser.add_argument("--replace", action="store_true", help="replace the site's data, and keep a backup of it")

    def run(self, **options: Any) -> dict[str, Any]:
        return restore(options["path"], replace=options["replace"])
