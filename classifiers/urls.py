from django.urls import include, path

from classifiers import training_views, views

urlpatterns = [
    path("projects/<str:slug>/models/", views.models, name="models"),
    path("projects/<str:slug>/train/<str:task>/", training_views.train, name="train"),
    path("projects/<str:slug>/classify/", training_views.paste, name="paste"),
    path("models/<int:pk>/", views.model, name="model"),
    path("models/<int:pk>/delete/", views.delete, name="delete-model"),
    path("predictions/<int:pk>/", views.predictions, name="predictions"),
    path("predictions/<int:pk>/people/", views.against_people, name="against-people"),
    path("", include("classifiers.reports.views")),
    path("documents/<int:pk>/verdicts/<int:offset>/", views.verdicts, name="verdicts"),
    path("", include("classifiers.experiments.views")),
    path("", include("classifiers.suggesting.views")),
    path("", include("classifiers.active.views")),
]
