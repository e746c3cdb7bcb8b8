"""A project's archive over REST."""

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Role
from subjsite.accounts.projects import MAX_NAME
from subjsite.archives.projects.exporting import open_export, start_export
from subjsite.archives.projects.importing import ME_HELP, NAME_HELP, SAME_PEOPLE_HELP, start_import
from subjsite.jobs.api import accepted, starts_job
from subjsite.rest.views import Endpoint


class ProjectImportSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A project's archive.")
    name = serializers.CharField(max_length=MAX_NAME, required=False, allow_blank=True, help_text=NAME_HELP)
    me = serializers.CharField(required=False, allow_blank=True, help_text=ME_HELP)
    same_people = serializers.BooleanField(default=False, help_text=f"{SAME_PEOPLE_HELP} For superusers.")


class ProjectArchive(Endpoint):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, slug: str) -> FileResponse:
        """The archive that the last export made."""
        file = open_export(fetch_project(self.user, slug, Role.MANAGER))
        return FileResponse(file, as_attachment=True, filename=f"{slug}-project.zip", content_type="application/zip")

    @extend_schema(request=None, responses=starts_job)
    def post(self, request: Request, slug: str) -> Response:
        """Export the whole project, for another site to import."""
        return accepted(start_export(fetch_project(self.user, slug, Role.MANAGER), self.user))


class ProjectImports(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ProjectImportSerializer, responses=starts_job)
    def post(self, request: Request) -> Response:
        """Make a project from an archive, with you as its manager. The job's result has its slug as `project`."""
        return accepted(start_import(self.user, **self.body(ProjectImportSerializer)))


urlpatterns = [
    path("projects/<str:slug>/archive/", ProjectArchive.as_view(), name="project-archive"),
    path("project-imports/", ProjectImports.as_view()),
]
