"""Snapshots over REST."""

from django.http import FileResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from orjson import Fragment
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.models import Corpus, Snapshot
from corpora.snapshots.freezing import PSEUDONYMS_HELP, delete_snapshot, export_snapshot, snapshot_order
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.accounts.projects import MAX_NAME
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Detail, Endpoint, ProjectListing


class SnapshotSerializer(serializers.ModelSerializer):
    project = serializers.CharField(source="project.slug")

    class Meta:
        model = Snapshot
        fields = ["id", "project", "corpus", "name", "created_at", "pseudonymous"]
        fields += ["documents", "annotations", "size", "sha256"]


class FreezeSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=MAX_NAME, help_text="A project can use each name once.")
    pseudonyms = serializers.BooleanField(default=False, help_text=PSEUDONYMS_HELP)


class PseudonymSerializer(serializers.Serializer):
    pseudonym = serializers.CharField()
    name = serializers.CharField(help_text="As the corpus has it.")


class Snapshots(ProjectListing):
    """Snapshots, newest first."""

    queryset = Snapshot.objects.select_related("project").defer("card", "readme", "pseudonyms")
    serializer_class = SnapshotSerializer


class Freeze(Endpoint):
    @extend_schema(request=FreezeSerializer, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        """Freeze the corpus. The job's result has the id of the `snapshot`."""
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        order = snapshot_order(corpus, **self.body(FreezeSerializer))
        return accepted(enqueue(order, project=corpus.project, user=self.user))


class OneSnapshot(Detail):
    queryset = Snapshots.queryset
    serializer_class = SnapshotSerializer

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Delete its file for good. Its name cannot be used again."""
        delete_snapshot(fetch(self.user, Snapshot, Role.MANAGER, pk=pk))
        return Response(status=204)


class Card(Endpoint):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, pk: int) -> Response:
        """The data card, as in the zip's card.json."""
        return Response(Fragment(fetch(self.user, Snapshot, pk=pk).card))


class Download(Endpoint):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> FileResponse:
        """The zip, whose bytes never change."""
        snapshot = fetch(self.user, Snapshot, pk=pk)
        return FileResponse(
            export_snapshot(snapshot),
            as_attachment=True,
            filename=f"{snapshot.name}.zip",
            content_type="application/zip",
            headers={"ETag": f'"{snapshot.sha256}"'},
        )


class Pseudonyms(Endpoint):
    pagination_class = None

    @extend_schema(responses=PseudonymSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Who is behind each pseudonym."""
        return Response(fetch(self.user, Snapshot, Role.CURATOR, pk=pk).pseudonyms)


urlpatterns = [
    path("corpora/<int:pk>/snapshots/", Freeze.as_view()),
    path("snapshots/", Snapshots.as_view()),
    path("snapshots/<int:pk>/", OneSnapshot.as_view()),
    path("snapshots/<int:pk>/card/", Card.as_view(), name="snapshot-card"),
    path("snapshots/<int:pk>/download/", Download.as_view(), name="snapshot-download"),
    path("snapshots/<int:pk>/pseudonyms/", Pseudonyms.as_view()),
]
