"""Every case behind a stored score, so that errors can be listed and two models compared case by case.

A `ModelVersion` and an `Evaluation` each have
- `scores`: what `Tally.scores` gives (the confusion matrix is `classes[truth]["answers"][answer]`), with `baseline`,
  and then `words` for the sense task; for the others, `folds` if it was cross-validated and `without_senses` (the same
  again) if it has a sense model;
- `cases`: a file that `cases_of` reads. It holds compressed JSON, with a list for each field of `ScoredCase`.

A version's `features` are its most telling ones, each with the `name`, `label` and `weight` of a `Feature`.
"""

import uuid
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import orjson
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from classifiers.models import Evaluation, ModelVersion


class ScoredCase(NamedTuple):
    """The first three fields are its place, by which two models' cases are paired."""

    document: int  # its id; the document may since have been deleted
    start: int
    end: int
    truth: str
    answer: str
    confidence: float | None = None
    without_senses: str = ""  # the other answer, if a sense changed it


def store_cases(cases: Sequence[ScoredCase]) -> str:
    """The name of the new file, or an empty one if there are no cases."""
    if not cases:
        return ""
    content = zlib.compress(orjson.dumps(dict(zip(ScoredCase._fields, zip(*cases, strict=True), strict=True))))
    return default_storage.save(f"models/{uuid.uuid4().hex}.cases", ContentFile(content))


def cases_of(scored: ModelVersion | Evaluation) -> list[ScoredCase]:
    """In the order of the texts. There are none for scores that were stored before cases were kept."""
    if not scored.cases:
        return []
    with default_storage.open(str(scored.cases.name)) as file:
        columns = orjson.loads(zlib.decompress(file.read()))
    rows = map(ScoredCase._make, zip(*(columns[name] for name in ScoredCase._fields), strict=True))
    return sorted(rows, key=lambda case: case[:3])
