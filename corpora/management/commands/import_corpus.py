from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpora.analysis import analysis_order
from corpora.formats import FORMATS
from corpora.formats.columns import COLUMN_HELP, Columns
from corpora.formats.preview import preview
from corpora.formats.single_source import LAYER_HELP
from corpora.importing import import_order
from subjsite.accounts.projects import project_to_write, split_address
from subjsite.commands import SiteCommand
from subjsite.errors import Refusal
from subjsite.jobs.foreground import run_now
from subjsite.wording import listed

SHOWN_SPANS = 8


class Command(SiteCommand):
    help = "Import a file, folder or zip into a corpus. The project and the corpus are created if they are new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpus", metavar="PROJECT/CORPUS")
        parser.add_argument("path", metavar="PATH", type=Path)
        parser.add_argument("--format", default="", help=f"{', '.join(FORMATS)}; recognised if left out")
        parser.add_argument("--layer", default="", metavar="NAME", help=LAYER_HELP)
        parser.add_argument("--dry-run", action="store_true", help="show how the first documents read; store nothing")
        parser.add_argument("--no-analyse", action="store_true", help="leave parsing to the first job that needs it")
        for role, description in COLUMN_HELP.items():
            parser.add_argument(f"--{role}-column", default="", metavar="C", help=description)

    def run(self, **options: Any) -> dict[str, Any]:
        project_name, name = split_address(options["corpus"])
        path = options["path"].absolute()
        columns = {f"{role}_column": options[f"{role}_column"] for role in COLUMN_HELP}
        reading = {"format": options["format"], "layer": options["layer"]}
        if options["dry_run"]:
            found = preview(path, path.name, columns=Columns(*columns.values()), **reading)
            if found.error:
                raise Refusal(found.error)
            return found.to_data() | {"summary": f"{found.summary} Nothing was stored."}
        order = import_order(corpus=name, file_name=path.name, path=path, **reading, **columns)
        with project_to_write(project_name) as project:
            result = run_now(order, project=project)
        if not options["no_analyse"]:
            try:
                run_now(analysis_order(project.corpora.get(name=name)), project=project)
            except Refusal as refusal:
                result["warnings"].append(f"The documents are imported, but not analysed. {refusal}")
        return result

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        yield result["summary"]
        if "excerpts" not in result:
            return
        for title in ("layers", "types"):
            if counts := result[title]:
                yield f"{title.title()}: {listed((f'{name} ({n:,})' for name, n in counts.most_common()), 20)}"
        for excerpt in result["excerpts"]:
            yield f"\n{excerpt['name']}: {_one_line(excerpt['text'])}"
            for span in excerpt["annotations"][:SHOWN_SPANS]:
                values = "".join(f" {name}={value}" for name, value in span["attributes"].items())
                yield f"  {span['layer']}, {span['type']}: “{_one_line(span['words'])}”{values}"


def _one_line(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= 100 else f"{line[:99]}…"
