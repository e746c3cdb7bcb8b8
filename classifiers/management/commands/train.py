from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from classifiers.commands import add_model_and_corpora, choice, class_lines, local_name
from classifiers.finetuning import HELP
from classifiers.training import FEATURES_HELP, training_order
from classifiers.versions import DEFAULT, METHODS, METHODS_HELP
from subjsite.accounts.projects import project_named, split_address
from subjsite.commands import SiteCommand
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Train a new version of a model. The dev and test splits are left out."

    def add_arguments(self, parser: CommandParser) -> None:
        add_model_and_corpora(parser)
        parser.add_argument("--task", required=True, help=", ".join(METHODS))
        parser.add_argument("--method", default=DEFAULT, help=METHODS_HELP)
        parser.add_argument("--lexicon", action="append", default=[], help="repeatable; default: the project's")
        parser.add_argument(
            "--swsd", default="", metavar="MODEL", help="a sense model, or starter, to tell objective uses of clues"
        )
        parser.add_argument("--features", action="append", default=[], metavar="A,B", help=FEATURES_HELP)
        parser.add_argument("--seed", type=int, default=0, help="for the folds")
        parser.add_argument("--encoder", default="", metavar="NAME_OR_FOLDER", help=HELP["encoder"])
        parser.add_argument("--epochs", type=int, help=HELP["epochs"])
        parser.add_argument("--no-holdout", action="store_true", help=HELP["no_holdout"])
        parser.add_argument("--from", default="", metavar="MODEL", help=HELP["weights_from"])

    def run(self, **options: Any) -> dict[str, Any]:
        project_name, name = split_address(options["model"])
        project = project_named(project_name)
        encoder = options["encoder"]
        order = training_order(
            project,
            name=name,
            lexicons=[local_name(options, lexicon) for lexicon in options["lexicon"]],
            swsd=local_name(options, options["swsd"]),
            features=[name for typed in options["features"] for name in typed.split(",")],
            encoder=Path(encoder) if encoder and Path(encoder).is_dir() else encoder,
            weights_from=local_name(options, options["from"]),
            **{key: options[key] for key in ("task", "method", "seed", "epochs", "no_holdout")},
            **choice(options),
        )
        return run_now(order, project=project)

    def describe(self, result: dict[str, Any]) -> list[str]:
        return [result["summary"], *(class_lines(result["scores"]) if result["scores"] else ())]
