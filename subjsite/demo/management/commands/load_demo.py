from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from subjsite.commands import SiteCommand
from subjsite.demo.loading import start_demo
from subjsite.errors import Refusal


class Command(SiteCommand):
    help = "Create the demo project and queue its jobs for the workers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--first-time", action="store_true", help="do nothing if it has been loaded before")

    def run(self, **options: Any) -> dict[str, Any]:
        loaded = settings.HOME / "demo-loaded"  # outlives the project, so that a deleted demo stays deleted
        if options["first_time"] and loaded.exists():
            return {"job": None}
        try:
            job = start_demo()
        except Refusal as refusal:
            if not options["first_time"]:
                raise
            return {"job": None, "warnings": [f"The demo was not loaded. {refusal}"]}
        loaded.touch()
        return {"job": job.pk}

    def describe(self, result: dict[str, Any]) -> list[str]:
        return ["The demo's jobs are queued. Its overview page shows their progress."] if result["job"] else []
