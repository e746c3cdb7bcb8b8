from django.urls import path

from lexicon.senses import views

urlpatterns = [
    path("projects/<str:slug>/senses/", views.words, name="senses"),
    path("projects/<str:slug>/senses/resources/", views.add_resource, name="add-sense-resource"),
    path("projects/<str:slug>/senses/word/", views.word, name="word-senses"),
    path("projects/<str:slug>/senses/panel/", views.panel, name="word-senses-panel"),
    path("projects/<str:slug>/senses/said/", views.said, name="sense-said"),
    path("projects/<str:slug>/senses/agreement/", views.agreement, name="sense-agreement"),
    path("corpora/<int:pk>/senses/", views.collapsed, name="corpus-senses"),
]
