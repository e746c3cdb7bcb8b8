"""Which documents a model is least certain of."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean


def least_certain_first(predictions: Iterable[tuple[int, float | None]]) -> list[int]:
    """From each prediction's document and confidence, the documents that have a confidence, by its mean.

    A sum would favour long documents, which also cost more to label. Ties go to the lower id.
    """
    confidences = defaultdict(list)
    for document, confidence in predictions:
        if confidence is not None:
            confidences[document].append(confidence)
    return sorted(confidences, key=lambda document: (fmean(confidences[document]), document))
