"""Giving a corpus's documents their splits."""

from collections import defaultdict
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count

from corpora.curation.drawing import draw_splits
from corpora.curation.duplicates import Duplicates, copies_by_text, fingerprinted
from corpora.models import Corpus, Document
from corpora.records import SPLITS
from corpora.selection import MAX_BATCH
from corpora.updates import touch_documents
from subjsite.database import batched


class Outcome(NamedTuple):
    changed: int
    across_splits: int  # texts whose copies were in different splits already, and were left there


def split_sizes(corpus: Corpus) -> dict[str, int]:
    sizes = dict(corpus.documents.shown().values_list("split").annotate(Count("pk")))
    return {split or "none": sizes.get(split, 0) for split in (*SPLITS, "")}


def assign_splits(*, corpus: Corpus, seed: int, overwrite: bool = False, **shares: int) -> Outcome:
    """Share out the documents that have no split, or with `overwrite` all. A copy joins its text's split."""
    groups = copies_by_text(corpus.documents.shown())
    held = {key: copy.split for key, copies in groups.items() for copy in copies[::-1] if copy.split and not overwrite}
    splits = held | draw_splits({key: len(copies) for key, copies in groups.items() if key not in held}, shares, seed)
    shown = [(key, copy) for key, copies in groups.items() for copy in copies]
    # Copies in the bin go along, or restoring one would put a test text into training.
    binned = [(key, copy) for key, copy in fingerprinted(corpus.documents.binned()) if key in splits]
    moves = defaultdict(list)
    for key, copy in shown + binned:
        if copy.split != splits[key] and (overwrite or not copy.split):
            moves[splits[key]].append(copy.id)
    rows = Document.objects.all() if overwrite else Document.objects.filter(split="")
    with transaction.atomic():
        for split, moving in moves.items():
            for ids in batched(moving, MAX_BATCH):
                rows.filter(pk__in=ids).update(split=split)
                touch_documents(Document.objects.filter(pk__in=ids))
    moved = {pk for moving in moves.values() for pk in moving} - {copy.id for _, copy in binned}
    return Outcome(len(moved), sum(Duplicates(groups[key]).across_splits for key in held))
