from typing import Any

from django.core.management.base import BaseCommand, CommandError

from corpora.text.download import encoder_folder, parser_folder
from subjsite.errors import Refusal


class Command(BaseCommand):
    help = "Fetch the parser and the encoder now, instead of when a job first needs them."
    requires_system_checks: list[str] = []

    def handle(self, **options: Any) -> None:
        failures = []
        for model, folder in (("parser", parser_folder), ("encoder", encoder_folder)):
            try:
                self.stdout.write(f"The {model} is in {folder()}.")
            except Refusal as refusal:
                failures.append(str(refusal))
        if failures:
            raise CommandError("\n".join(failures))
