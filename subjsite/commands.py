"""The base of Subjsite's commands: an up-to-date database, `--json`, and one clear message for an error."""

from collections.abc import Iterable
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from subjsite.database import migrate_if_needed
from subjsite.errors import Refusal
from subjsite.jsontext import json_text


class SiteCommand(BaseCommand):
    requires_system_checks: list[str] = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        return parser

    def run(self, **options: Any) -> dict[str, Any]:
        """Do the work, and return what `--json` prints."""
        return {}

    def describe(self, result: dict[str, Any]) -> Iterable[str]:
        """The result as lines for people."""
        return [result["summary"]]

    def handle(self, **options: Any) -> None:
        try:
            migrate_if_needed()
            result = self.run(**options)
        except Refusal as refusal:
            raise CommandError(refusal) from None
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from None
        if options["json"]:
            self.stdout.write(json_text(result))
            return
        for line in self.describe(result):
            self.stdout.write(line)
        for warning in result.get("warnings", ()):
            self.stdout.write(f"Note: {warning}")
