from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from lexicon.clues import POLARITIES, STRENGTHS, TAGS
from lexicon.formats.files import FORMATS
from lexicon.transfer import export_lexicon
from subjsite.accounts.projects import named, project_named, split_address
from subjsite.commands import SiteCommand, write_output
from subjsite.errors import Refusal
from subjsite.wording import counted


class Command(SiteCommand):
    help = "Write a lexicon as a .tff file, as CSV or as a word list."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("lexicon", metavar="PROJECT/LEXICON")
        parser.add_argument("--output", metavar="PATH", type=Path, required=True)
        parser.add_argument("--format", choices=FORMATS, help="default: the output's suffix")
        for name, choices in (("pos", TAGS), ("strength", STRENGTHS), ("polarity", POLARITIES), ("set", None)):
            parser.add_argument(f"--{name}", choices=choices, default="", help=f"only the entries of this {name}")

    def run(self, **options: Any) -> dict[str, Any]:
        (project, name), output = split_address(options["lexicon"]), options["output"]
        if (format := options["format"] or output.suffix.lower()[1:]) not in FORMATS:
            raise Refusal(f"The name {output.name} does not tell the format. Give --format: {', '.join(FORMATS)}.")
        filters = {option: options[option] for option in ("pos", "strength", "polarity", "set")}
        chunks, entries = export_lexicon(named(project_named(project).lexicons.all(), name), format, **filters)
        write_output(output, chunks)
        warnings = ["A word list has only the words. To keep the rest, write tff or csv."] if format == "txt" else []
        summary = f"Wrote {counted(entries, 'entry', 'entries')} to {output}."
        return {"entries": entries, "warnings": warnings, "summary": summary}
