from typing import Any

from django.core.management.base import CommandParser

from lexicon.starter import copy_starter
from subjsite.accounts.projects import project_named, split_address
from subjsite.commands import SiteCommand
from subjsite.wording import counted


class Command(SiteCommand):
    help = "Give a project a fresh copy of the starter lexicon. It keeps the lexicons that it has."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("lexicon", metavar="PROJECT/LEXICON")

    def run(self, **options: Any) -> dict[str, Any]:
        project, name = split_address(options["lexicon"])
        lexicon = copy_starter(project_named(project), name)
        entries = lexicon.entries.count()
        summary = f"Made {lexicon}, with {counted(entries, 'entry', 'entries')}. Its page can make it the default."
        return {"lexicon": lexicon.pk, "entries": entries, "summary": summary}
