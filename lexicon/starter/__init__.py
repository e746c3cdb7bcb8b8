"""The starter lexicon, which every new project gets a copy of."""

from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction

from corpora.formats.report import Report
from lexicon.clues import Clue
from lexicon.lexicons import add_entries
from lexicon.listings import Sets
from lexicon.models import Lexicon
from lexicon.tff import read_tff
from subjsite.accounts.models import Project
from subjsite.errors import Refusal

STARTER = Path(__file__).parent
STARTER_NOTE = "Subjsite's starter lexicon. Model-labelled: a language model wrote it from its knowledge of English."


def give_starter(instance: Project, created: bool, raw: bool, **_: Any) -> None:
    """A new project gets its own copy of the starter lexicon, as its default."""
    if created and not raw:
        copy_starter(instance, "starter", is_default=True)


@transaction.atomic
def copy_starter(project: Project, name: str, *, is_default: bool = False) -> Lexicon:
    """Only as a new lexicon: added to an older copy, a regraded word would stand there with both strengths."""
    defaults = {"description": STARTER_NOTE, "is_default": is_default}
    lexicon, created = project.lexicons.get_or_create(name=name, defaults=defaults)
    if not created:
        raise Refusal(f"The project already has a lexicon “{name}”. Choose another name.")
    add_entries(lexicon, starter_entries(), origin="starter lexicon, model-labelled")
    return lexicon


@cache
def starter_entries() -> dict[Clue, Sets]:
    """Each file of the starter pack is a set, and an entry may stand in several."""
    entries, report = dict[Clue, Sets](), Report()
    for path in sorted(STARTER.glob("*.tff")):
        lines = enumerate(path.read_text(encoding="utf-8").splitlines(keepends=True), start=1)
        for clue in read_tff(lines, path.name, report):
            entries.setdefault(clue, {})[path.stem] = clue.strength
    return entries
