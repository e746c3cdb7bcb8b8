"""What the commands for models share."""

from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from classifiers.algorithms.spans.scores import MEASURES
from classifiers.all_words import store_starter
from classifiers.models import ModelVersion
from classifiers.versions import means_starter, version_named
from corpora.commands import add_narrowing, narrowing
from subjsite.accounts.projects import project_named, split_address
from subjsite.templatetags.filters import interval, score
from subjsite.wording import counted


def add_model_and_corpora(parser: CommandParser, *, required: bool = True) -> None:
    parser.add_argument("model", metavar="PROJECT/MODEL")
    parser.add_argument("--corpus", action="append", required=required, default=[], help="repeatable")
    add_narrowing(parser)


def version_at(address: str) -> ModelVersion:
    slug, name = split_address(address)
    project = project_named(slug)
    return store_starter(project) if means_starter(project, name) else version_named(project, name)


def local_name(options: dict[str, Any], name: str) -> str:
    """Options name things in the model's project, with or without PROJECT/ in front."""
    return name.removeprefix(split_address(options["model"])[0] + "/")


def choice(options: dict[str, Any]) -> dict[str, Any]:
    return {"corpora": [local_name(options, name) for name in options["corpus"]], **narrowing(options)}


def class_lines(scores: dict[str, Any]) -> Iterator[str]:
    for label, own in scores["classes"].items():
        figures = ", ".join(_figure(own, name) for name in ("precision", "recall", "F1"))
        yield f"  {label}, {counted(own['support'], 'case')}: {figures}"
        if others := [f"{measure} {_figure(own[measure], 'F1')}" for measure in MEASURES if measure in own]:
            yield f"    Those are by overlap; {', '.join(others)}"
    if scores["undecided"]:
        yield f"  Left undecided, and counted as errors: {scores['undecided']:,}."


def _figure(scores: dict[str, Any], name: str) -> str:
    ends = interval(scores.get(f"{name.lower()}_interval"))
    return f"{name} {score(scores[name.lower()])}" + (f" ({ends})" if ends else "")
