from corpora.models.annotations import Annotation, Change, Completion, Layer
from corpora.models.documents import Analysis, Corpus, Document, Facet, Source
from corpora.models.rules import Guidelines, ProjectScheme

__all__ = [
    "Analysis",
    "Annotation",
    "Change",
    "Completion",
    "Corpus",
    "Document",
    "Facet",
    "Guidelines",
    "Layer",
    "ProjectScheme",
    "Source",
]
