from typing import Any

from django.core.management.base import CommandParser

from classifiers.commands import add_model_and_corpora, choice, class_lines, version_at
from classifiers.evaluating import evaluation_order
from subjsite.commands import SiteCommand
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Score a model on labelled texts that it has not seen. Name it as NAME or NAME@VERSION."

    def add_arguments(self, parser: CommandParser) -> None:
        add_model_and_corpora(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        version = version_at(options["model"])
        return run_now(evaluation_order(version, **choice(options)), project=version.project)

    def describe(self, result: dict[str, Any]) -> list[str]:
        return [result["summary"], *class_lines(result)]
