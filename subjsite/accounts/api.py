from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from subjsite.accounts import audit_api, member_api, token_api
from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Project, Role
from subjsite.accounts.projects import change_project, create_project, delete_project
from subjsite.rest.views import Endpoint, Listing


class ProjectSerializer(serializers.ModelSerializer):
    slug = serializers.CharField(read_only=True)
    role = serializers.SerializerMethodField(help_text="Yours.")

    class Meta:
        model = Project
        fields = ["slug", "name", "description", "blind", "first_scheme", "role"]
        read_only_fields = ["blind"]

    def get_role(self, project: Project) -> str:
        return self.context["request"].user.role_in(project.pk)


class SettingsSerializer(serializers.Serializer):
    name = serializers.CharField(required=False)
    description = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    blind = serializers.BooleanField(required=False)


class Projects(Listing):
    """The projects that you belong to."""

    queryset = Project.objects.all()
    serializer_class = ProjectSerializer

    @extend_schema(responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Create a project, with you as its manager."""
        project = create_project(manager=self.user, **self.body(ProjectSerializer))
        return Response(self.get_serializer(project).data, status=201)


class OneProject(Endpoint):
    serializer_class = ProjectSerializer

    def get(self, request: Request, slug: str) -> Response:
        return Response(self.get_serializer(fetch_project(self.user, slug)).data)

    @extend_schema(request=SettingsSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        project = fetch_project(self.user, slug, Role.MANAGER)
        changes = self.body(SettingsSerializer)
        if "blind" not in request.data:  # DRF reads a form without it as an unticked box
            changes.pop("blind", None)
        return Response(self.get_serializer(change_project(project, **changes)).data)

    def delete(self, request: Request, slug: str) -> Response:
        """Delete the project and all that is in it, for good."""
        delete_project(fetch_project(self.user, slug, Role.MANAGER))
        return Response(status=204)


urlpatterns = [
    path("projects/", Projects.as_view()),
    path("projects/<str:slug>/", OneProject.as_view()),
    *member_api.urlpatterns,
    *token_api.urlpatterns,
    *audit_api.urlpatterns,
]
