from django.urls import path

from corpora.adjudication import api as adjudication
from corpora.agreement import api as agreement
from corpora.api import (
    annotations,
    contents,
    corpora,
    corpus_annotations,
    curation,
    documents,
    editing,
    guidelines,
    importing,
    scheme,
    team,
)
from corpora.exporting import api as exporting
from corpora.snapshots import api as snapshots

urlpatterns = [
    *agreement.urlpatterns,
    *adjudication.urlpatterns,
    *editing.urlpatterns,
    *contents.urlpatterns,
    path("corpora/<int:pk>/annotations/", corpus_annotations.CorpusAnnotations.as_view()),
    *exporting.urlpatterns,
    *snapshots.urlpatterns,
    path("corpora/", corpora.Corpora.as_view()),
    path("corpora/<int:pk>/", corpora.OneCorpus.as_view()),
    path("corpora/<int:pk>/imports/", importing.Imports.as_view()),
    path("corpora/<int:pk>/imports/preview/", importing.ImportPreview.as_view()),
    path("corpora/<int:pk>/analyses/", corpora.Analyses.as_view()),
    path("corpora/<int:pk>/documents/", documents.Documents.as_view()),
    path("corpora/<int:pk>/duplicates/", curation.DuplicateTexts.as_view()),
    path("corpora/<int:pk>/splits/", curation.Splits.as_view()),
    path("corpora/<int:pk>/bin/", curation.Bin.as_view()),
    path("corpora/<int:pk>/bin/restore/", curation.Restore.as_view()),
    path("documents/<int:pk>/sentences/", curation.Sentences.as_view()),
    path("documents/<int:pk>/", documents.OneDocument.as_view()),
    path("documents/<int:pk>/annotations/", annotations.Annotations.as_view()),
    path("annotations/<int:pk>/", annotations.OneAnnotation.as_view()),
    path("projects/<str:slug>/scheme/", scheme.WholeScheme.as_view()),
    path("projects/<str:slug>/scheme/part/", scheme.OnePart.as_view()),
    path("projects/<str:slug>/scheme/merges/", scheme.Merges.as_view()),
    path("projects/<str:slug>/guidelines/", guidelines.Versions.as_view()),
    path("projects/<str:slug>/guidelines/<int:pk>/", guidelines.OneVersion.as_view()),
    path("projects/<str:slug>/progress/", team.Progress.as_view()),
    path("corpora/<int:pk>/assignment/", team.Assignment.as_view()),
    path("corpora/<int:pk>/queue/", team.Queue.as_view()),
]
