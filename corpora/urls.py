from django.urls import path

from corpora.views import corpora, reader

urlpatterns = [
    path("projects/<str:slug>/", corpora.overview, name="overview"),
    path("projects/<str:slug>/documents/", corpora.corpora, name="corpora"),
    path("projects/<str:slug>/import/", corpora.upload, name="import"),
    path("corpora/<int:pk>/", corpora.corpus, name="corpus"),
    path("corpora/<int:pk>/analyse/", corpora.analyse, name="analyse"),
    path("documents/<int:pk>/", reader.document, name="document"),
]
