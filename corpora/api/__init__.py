from django.urls import path

from corpora.api import annotations, corpora, documents

urlpatterns = [
    path("corpora/", corpora.Corpora.as_view()),
    path("corpora/<int:pk>/", corpora.OneCorpus.as_view()),
    path("corpora/<int:pk>/imports/", corpora.Imports.as_view()),
    path("corpora/<int:pk>/analyses/", corpora.Analyses.as_view()),
    path("corpora/<int:pk>/export.jsonl", corpora.Export.as_view(), name="export"),
    path("corpora/<int:pk>/documents/", documents.Documents.as_view()),
    path("documents/<int:pk>/", documents.OneDocument.as_view()),
    path("documents/<int:pk>/annotations/", annotations.Annotations.as_view()),
    path("annotations/<int:pk>/", annotations.OneAnnotation.as_view()),
]
