from typing import Any

from django.core.management.base import BaseCommand, CommandError

from corpora.text.download import parser_folder
from subjsite.errors import Refusal


class Command(BaseCommand):
    help = "Fetch the parser's model now, instead of when the first text is analysed."
    requires_system_checks: list[str] = []

    def handle(self, **options: Any) -> None:
        try:
            self.stdout.write(f"The parser is in {parser_folder()}.")
        except Refusal as refusal:
            raise CommandError(refusal) from None
