from django.urls import path

from corpora.adjudication import views as adjudication
from corpora.agreement import views as agreement
from corpora.exporting import views as exporting
from corpora.snapshots import views as snapshots
from corpora.views import (
    corpora,
    curation,
    discussion,
    document_editing,
    editor,
    guidelines,
    importing,
    reader,
    scheme,
    team,
)

urlpatterns = [
    *agreement.urlpatterns,
    *adjudication.urlpatterns,
    *discussion.urlpatterns,
    *editor.urlpatterns,
    *exporting.urlpatterns,
    *snapshots.urlpatterns,
    path("projects/<str:slug>/", corpora.overview, name="overview"),
    path("projects/<str:slug>/documents/", corpora.corpora, name="corpora"),
    path("projects/<str:slug>/import/", importing.upload, name="import"),
    path("uploads/<int:pk>/", importing.show_preview, name="import-preview"),
    path("corpora/<int:pk>/", corpora.corpus, name="corpus"),
    path("corpora/<int:pk>/analyse/", corpora.analyse, name="analyse"),
    path("corpora/<int:pk>/delete-documents/", curation.delete, name="delete-documents"),
    path("corpora/<int:pk>/duplicates/", curation.duplicates, name="duplicates"),
    path("corpora/<int:pk>/splits/", curation.splits, name="splits"),
    path("corpora/<int:pk>/bin/", curation.binned, name="bin"),
    path("corpora/<int:pk>/bin/empty/", curation.empty_bin, name="empty-bin"),
    path("documents/<int:pk>/edit/", document_editing.edit, name="edit-document"),
    path("documents/<int:pk>/", reader.document, name="document"),
    path("projects/<str:slug>/scheme/", scheme.scheme, name="scheme"),
    path("projects/<str:slug>/scheme/part/", scheme.part, name="scheme-part"),
    path("projects/<str:slug>/guidelines/", guidelines.guidelines, name="guidelines"),
    path("projects/<str:slug>/guidelines/<int:pk>/", guidelines.guidelines, name="guidelines-version"),
    path("projects/<str:slug>/guidelines/edit/", guidelines.edit, name="edit-guidelines"),
    path("projects/<str:slug>/queue/", team.queue, name="queue"),
    path("projects/<str:slug>/progress/", team.progress, name="progress"),
    path("corpora/<int:pk>/assignment/", team.assignment, name="assignment"),
    path("corpora/<int:pk>/next/", team.next_document, name="next-document"),
]
