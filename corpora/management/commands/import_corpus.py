from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpora.analysis import analysis_order
from corpora.formats import FORMATS
from corpora.formats.columns import COLUMN_HELP
from corpora.importing import import_order
from subjsite.accounts.projects import project_to_write, split_address
from subjsite.commands import SiteCommand
from subjsite.errors import Refusal
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Import a file, folder or zip into a corpus. The project and the corpus are created if they are new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="PROJECT/CORPUS")
        parser.add_argument("path", metavar="PATH", type=Path)
        parser.add_argument("--format", default="", help=f"{', '.join(FORMATS)}; recognised if left out")
        parser.add_argument("--no-analyse", action="store_true", help="leave parsing to the first job that needs it")
        for role, description in COLUMN_HELP.items():
            parser.add_argument(f"--{role}-column", default="", metavar="C", help=description)

    def run(self, **options: Any) -> dict[str, Any]:
        project_name, name = split_address(options["corpus"])
        path = options["path"].absolute()
        columns = {f"{role}_column": options[f"{role}_column"] for role in COLUMN_HELP}
        order = import_order(corpus=name, file_name=path.name, format=options["format"], path=path, **columns)
        with project_to_write(project_name) as project:
            result = run_now(order, project=project)
        if not options["no_analyse"]:
            try:
                run_now(analysis_order(project.corpora.get(name=name)), project=project)
            except Refusal as refusal:
                result["warnings"].append(f"The documents are imported, but not analysed. {refusal}")
        return result
