"""The order in which a run's words are reviewed. A hybrid run keeps its ranking, which learns from each verdict."""

import uuid
from collections.abc import Mapping
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from lexicon.algorithms.hybrid_ranking import Ranking
from lexicon.models import BootstrapRun
from lexicon.review.verdicts import OBJECTIVE, Word


def reranked(run: BootstrapRun, verdicts: Mapping[Word, str]) -> list[Word]:
    """The run's words that `verdicts` lacks, best first. The papers' methods keep the order of their rounds."""
    waiting = [word for word in run.candidates.values_list("word", "pos") if word not in verdicts]
    if not run.ranking:
        return waiting
    with default_storage.open(str(run.ranking.name)) as file:
        ranking = taught(Ranking.read(file), verdicts)
    scores = ranking.scores()
    return sorted(waiting, key=lambda word: -scores[ranking.places[word]])


def taught(ranking: Ranking, verdicts: Mapping[Word, str]) -> Ranking:
    return ranking.taught({word: verdict != OBJECTIVE for word, verdict in verdicts.items()})


def store_ranking(content: bytes) -> str:
    """The value for a run's `ranking`."""
    return default_storage.save(f"rankings/{uuid.uuid4().hex}.npz", ContentFile(content)) if content else ""


def delete_ranking(instance: BootstrapRun, **_: Any) -> None:
    if name := instance.ranking.name:
        transaction.on_commit(lambda: default_storage.delete(name))
