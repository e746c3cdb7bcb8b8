from django.urls import path

from subjsite.archives import views

urlpatterns = [
    path("import-project/", views.import_project, name="import-project"),
    path("projects/<str:slug>/export/", views.export_project, name="export-project"),
]
