from corpora.models.agreement import AgreementReport
from corpora.models.annotations import Annotation, Change, Completion, Layer, Showing
from corpora.models.assignments import Assignment, Plan, Priority
from corpora.models.comments import Comment
from corpora.models.decisions import Decision
from corpora.models.documents import Analysis, Corpus, Document, Facet, Source
from corpora.models.rules import Guidelines, ProjectScheme
from corpora.models.snapshots import Snapshot
from corpora.models.stamps import Stamp

__all__ = [
    "AgreementReport",
    "Analysis",
    "Annotation",
    "Assignment",
    "Change",
    "Comment",
    "Completion",
    "Corpus",
    "Decision",
    "Document",
    "Facet",
    "Guidelines",
    "Layer",
    "Plan",
    "Priority",
    "ProjectScheme",
    "Showing",
    "Snapshot",
    "Source",
    "Stamp",
]
