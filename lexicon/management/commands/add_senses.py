from typing import Any

from django.core.management.base import CommandParser

from lexicon.senses.resources import RESOURCES, resource_order
from subjsite.accounts.projects import project_to_write
from subjsite.commands import SiteCommand
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Add WordNet, or SemCor as a corpus. Either is fetched unless NLTK_DATA or the cache has it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("resource", choices=RESOURCES, type=str.lower)

    def run(self, **options: Any) -> dict[str, Any]:
        with project_to_write(options["project"]) as project:
            return run_now(resource_order(options["resource"]), project=project)
