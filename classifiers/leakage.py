"""The texts whose labels helped to choose a lexicon's words. A score on them would flatter that lexicon."""

from collections.abc import Sequence

from lexicon.models import BootstrapRun, EntrySet, Lexicon
from lexicon.review.entering import set_name

SEEDED = "documents whose labels suggested the seeds of the lexicon's bootstrapped words"


def texts_behind(lexicons: Sequence[Lexicon]) -> frozenset[str]:
    """Their hashes. Only the runs that have words in these lexicons count."""
    filled = set(EntrySet.objects.filter(lexicon__in=lexicons, members__isnull=False).values_list("name", flat=True))
    runs = BootstrapRun.objects.filter(project__in={lexicon.project_id for lexicon in lexicons})
    return frozenset(
        key for run in runs.only("method", "labels_seen") if set_name(run) in filled for key in run.labels_seen
    )
