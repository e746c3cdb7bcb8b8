from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from subjsite.archives.backup import back_up_site
from subjsite.commands import SiteCommand


class Command(SiteCommand):
    help = "Write the whole site to one file, while it runs. The file restores on SQLite and on PostgreSQL."
    migrates = False  # so that a backup can come before an upgrade's migrations

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="the zip to write, or a folder for a dated one")

    def run(self, **options: Any) -> dict[str, Any]:
        return back_up_site(options["path"])
