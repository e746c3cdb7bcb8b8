"""The base of Subjsite's commands: an up-to-date database, `--json`, and one clear message for an error."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from subjsite.database import migrate_if_needed
from subjsite.errors import Refusal
from subjsite.jsontext import json_text
from subjsite.outages import FULL, outage_of
from subjsite.passwords import without_passwords


class SiteCommand(BaseCommand):
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--no-color",
        "--force-color",
    }
    migrates = True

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
            if self.migrates:
                migrate_if_needed()
            result = self.run(**options)
        except Refusal as refusal:
            raise CommandError(refusal) from None
        except (OperationalError, OSError) as error:
            if outage_of(error) is FULL:
                raise CommandError(f"{FULL.message} ({str(error).splitlines()[0]})") from None
            if isinstance(error, OSError):
                raise
            raise CommandError(without_passwords(f"The database cannot be used: {error}")) from None
        if options["json"]:
            self.stdout.write(json_text(result))
            return
        for line in self.describe(result):
            self.stdout.write(line)
        for warning in result.get("warnings", ()):
            self.stdout.write(f"Note: {warning}")


def write_output(output: Path, chunks: Iterable[bytes]) -> None:
    """Write beside the file and rename at the end, so that a failure leaves an older file as it was."""
    try:
        if output.exists() and not output.is_file():  # a pipe or a device must not be renamed over
            with output.open("wb") as file:
                file.writelines(chunks)
        else:
            _replace(output.resolve(), chunks)
    except OSError as error:
        raise Refusal(f"{output} cannot be written: {error.strerror}.") from None


def _replace(output: Path, chunks: Iterable[bytes]) -> None:
    part = output.with_name(f".{output.name[:50]}.{os.getpid()}.part")
    try:
        with part.open("wb") as file:
            if output.exists():
                shutil.copymode(output, part)
            file.writelines(chunks)
        part.replace(output)
    finally:
        part.unlink(missing_ok=True)
