from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from classifiers.algorithms.allwords.starter import built
from corpora.formats import read_corpus
from corpora.formats.report import Report
from lexicon.senses.resources import SEMCOR, path_of, wordnet
from lexicon.starter import starter_entries
from subjsite.commands import SiteCommand, write_output
from subjsite.errors import Refusal


class Command(SiteCommand):
    help = "Rebuild the starter SWSD model. It reads WordNet, SemCor and the starter's sense labels for a few minutes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--output", type=Path, required=True)

    def run(self, **options: Any) -> dict[str, Any]:
        if not (dictionary := wordnet()) or not (semcor := path_of(SEMCOR)):
            raise Refusal("This needs WordNet and SemCor. Fetch them with add_senses, or set NLTK_DATA.")
        content = built(dictionary, read_corpus(semcor, Report(), format=SEMCOR), starter_entries())
        write_output(options["output"], [content])
        return {"summary": f"Wrote {len(content):,} bytes to {options['output']}."}
