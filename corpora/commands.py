"""What the commands that read a corpus share."""

from typing import Any

from django.core.management.base import CommandParser

from corpora.models import Corpus
from corpora.records import SPLITS
from subjsite.accounts.projects import named, project_named, split_address


def corpus_at(address: str) -> Corpus:
    project, name = split_address(address)
    return named(project_named(project).corpora.all(), name)


def add_narrowing(parser: CommandParser) -> None:
    parser.add_argument("--subset", action="append", default=[], help="only documents in this subset; repeatable")
    parser.add_argument("--split", choices=SPLITS, default="", help="only documents in this split")


def narrowing(options: dict[str, Any]) -> dict[str, Any]:
    return {"subsets": options["subset"], "split": options["split"]}
