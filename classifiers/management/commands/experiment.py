from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from classifiers.algorithms.scores import INTERVALS
from classifiers.experiments.running import PAPERS, experiment_order
from corpora.commands import add_narrowing, narrowing
from subjsite.accounts.projects import project_named
from subjsite.commands import SiteCommand, write_output
from subjsite.errors import Refusal
from subjsite.jobs.foreground import run_now
from subjsite.table_files import csv_of, latex_of, text_of
from subjsite.tables import Table

WRITERS: dict[str, Callable[..., bytes]] = {".csv": csv_of, ".tex": partial(latex_of, intervals=INTERVALS)}


class Command(SiteCommand):
    help = "Make a paper's tables from your own corpus and lexicon. They come with tests of significance."

    def add_arguments(self, parser: CommandParser) -> None:
        def repeatable(option: str, metavar: str, about: str, **more: Any) -> None:
            parser.add_argument(
                option, action="append", default=[], metavar=metavar, help=f"{about}; repeatable", **more
            )

        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("name", metavar="NAME", help=" or ".join(PAPERS))
        repeatable("--corpus", "CORPUS", "with sentence labels or finished expressions", required=True)
        repeatable("--lexicon", "LEXICON", "default: the project's")
        repeatable("--sense-corpus", "CORPUS", "akkaya2009's sense tags; default: those of --corpus")
        add_narrowing(parser)
        repeatable("--scored-subset", "SUBSET", "documents outside it are learned from, but not scored")
        repeatable("--features", "A,B", f"riloff2003's sets, of {', '.join(PAPERS['riloff2003'].features)}")
        parser.add_argument("--folds", type=int, help="default: as many as the paper has")
        parser.add_argument("--seed", type=int, default=0, help="for the folds")
        repeatable("--output", "PATH", "also write the tables to a .csv or .tex file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        def local(option: str) -> list[str]:
            return [name.removeprefix(f"{options['project']}/") for name in options[option]]

        for path in options["output"]:
            if path.suffix.lower() not in WRITERS:
                raise Refusal(f"{path} must end in .csv or .tex, which says what to write.")
            if not path.parent.is_dir():
                raise Refusal(f"{path} cannot be written: there is no folder {path.parent}.")
        project = project_named(options["project"])
        order = experiment_order(
            project,
            corpora=local("corpus"),
            lexicons=local("lexicon"),
            sense_corpora=local("sense_corpus"),
            scored_subsets=options["scored_subset"],
            features=[name for names in options["features"] for name in names.replace(",", " ").split()],
            **{key: options[key] for key in ("name", "folds", "seed")},
            **narrowing(options),
        )
        result = run_now(order, project=project)
        stored = project.experiments.get(pk=result["experiment"])
        for path in options["output"]:
            write_output(path, [WRITERS[path.suffix.lower()](stored.laid_out())])
        return result | {"parameters": stored.parameters, "seed": stored.seed, "tables": stored.tables}

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        for table in result["tables"]:
            yield from text_of(Table.from_data(table))
        yield from (INTERVALS, result["summary"])
