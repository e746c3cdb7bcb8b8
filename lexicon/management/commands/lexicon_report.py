from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from corpora.commands import add_narrowing, narrowing
from lexicon.evidence.reporting import report_order
from subjsite.accounts.projects import named, project_named, split_address
from subjsite.commands import SiteCommand
from subjsite.jobs.foreground import run_now
from subjsite.templatetags.filters import interval, score
from subjsite.wording import counted

SHOWN_WORDS = 20


class Command(SiteCommand):
    help = "Measure a lexicon's coverage and its false hits. The words behind them are listed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("lexicon", metavar="PROJECT/LEXICON")
        parser.add_argument("--corpus", action="append", required=True, help="an annotated corpus; repeatable")
        add_narrowing(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        project_name, name = split_address(options["lexicon"])
        project = project_named(project_name)
        order = report_order(named(project.lexicons.all(), name), corpora=options["corpus"], **narrowing(options))
        return run_now(order, project=project)

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        yield result["summary"]
        figures = [("Coverage", result["coverage"], "subjective expression")]
        figures += [(f"False hits, {kind} clues", figure, "use") for kind, figure in result["false_hits"].items()]
        for title, figure, case in figures:
            ends = f" (95% interval {interval(figure['interval'])})" if figure["interval"] else ""
            yield f"{title}: {score(figure['value'])} of {counted(figure['count'], case)}{ends}"
        for row in result["most_frequent"]:
            shares = f"{score(row['false_hits'])} of the false hits, and cover {score(row['coverage'])}"
            yield f"The {row['entries']} most used entries have {shares} of the expressions."
        if words := result["words"][:SHOWN_WORDS]:
            yield f"\n{'False hits':>10} {'Uses':>7}  Word"
            yield from (
                f"{row['false_hits']:>10,} {row['uses']:>7,}  {row['word']} {row['pos']}".rstrip() for row in words
            )
