"""The starter lexicon, which every new project gets a copy of."""

from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction

from corpora.formats.report import Report
from lexicon.clues import Clue
from lexicon.lexicons import add_entries, create_lexicon, make_default
from lexicon.listings import Sets
from lexicon.models import Lexicon
from lexicon.tff import read_tff
from subjsite.accounts.models import Project

STARTER = Path(__file__).parent
STARTER_NOTE = "Subjsite's starter lexicon. Model-labelled: a language model wrote it from its knowledge of English."


def give_starter(instance: Project, created: bool, raw: bool, **_: Any) -> None:
    """A new project gets its own copy of the starter lexicon, as its default."""
    if created and not raw:
        make_default(copy_starter(instance, "starter"))


@transaction.atomic
def copy_starter(project: Project, name: str, description: str = "") -> Lexicon:
    """Only as a new lexicon: added to an older copy, a regraded word would stand there with both strengths."""
    lexicon = create_lexicon(project, name=name, description=description or STARTER_NOTE)
    add_entries(lexicon, starter_entries(), origin="starter lexicon, model-labelled")
    return lexicon


def start_lexicon(project: Project, *, name: str, description: str, from_starter: bool) -> Lexicon:
    return (copy_starter if from_starter else create_lexicon)(project, name=name, description=description)


@cache
def starter_entries() -> dict[Clue, Sets]:
    """Each file of the starter pack is a set, and an entry may stand in several."""
    entries, report = dict[Clue, Sets](), Report()
    for path in sorted(STARTER.glob("*.tff")):
        lines = enumerate(path.read_text(encoding="utf-8").splitlines(keepends=True), start=1)
        for clue in read_tff(lines, path.name, report):
            entries.setdefault(clue, {})[path.stem] = clue.strength
    return entries
