from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.models import Guidelines
from corpora.team.guidelines import MAX_GUIDELINES, publish_guidelines
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.rest.views import Endpoint


class GuidelinesSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    text = serializers.CharField(max_length=MAX_GUIDELINES, help_text="Markdown.")
    html = serializers.CharField(read_only=True)
    author = serializers.CharField(read_only=True, allow_null=True)
    created_at = serializers.DateTimeField(read_only=True)
    based_on = serializers.IntegerField(
        write_only=True, required=False, help_text="The version that you edited. 409 if there is a newer one."
    )


class Versions(Endpoint):
    @extend_schema(responses=GuidelinesSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The versions of the guidelines. The first is the newest, and is in force."""
        return self.page(fetch_project(self.user, slug).guidelines.select_related("author"), GuidelinesSerializer)

    @extend_schema(request=GuidelinesSerializer, responses={201: GuidelinesSerializer})
    def post(self, request: Request, slug: str) -> Response:
        project = fetch_project(self.user, slug, Role.CURATOR)
        version = publish_guidelines(project=project, author=self.user, **self.body(GuidelinesSerializer))
        return Response(GuidelinesSerializer(version).data, status=201)


class OneVersion(Endpoint):
    @extend_schema(responses=GuidelinesSerializer)
    def get(self, request: Request, slug: str, pk: int) -> Response:
        return Response(GuidelinesSerializer(fetch(self.user, Guidelines, project__slug=slug, pk=pk)).data)
