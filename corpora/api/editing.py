"""What the editor has beside annotations: finishing, history and comments."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.annotations import LayerChoice, layer_to_write
from corpora.editing.commenting import add_comment, comments_on, open_flags, set_flag
from corpora.editing.finishing import finish_document, reopen_document
from corpora.editing.history import history_of, revert
from corpora.labels import layers_read
from corpora.models import Change, Comment, Document
from corpora.models.comments import MAX_COMMENT
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role, User
from subjsite.database import MAX_ID
from subjsite.rest.views import Endpoint


class FinishSerializer(LayerChoice):
    expressions = serializers.BooleanField(default=True, help_text="False if you only labelled sentences.")


class CompletionSerializer(serializers.Serializer):
    at = serializers.DateTimeField()
    expressions = serializers.BooleanField()


class ChangeSerializer(serializers.ModelSerializer):
    layer = serializers.CharField()
    author = serializers.CharField(allow_null=True)

    class Meta:
        model = Change
        fields = ["id", "annotation_id", "layer", "author", "at", "before", "after"]


class RevertSerializer(serializers.Serializer):
    and_later = serializers.BooleanField(
        default=False, help_text="Also undo the layer's later changes to the document."
    )


class CommentSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    document = serializers.IntegerField(source="document_id", read_only=True)
    author = serializers.CharField(read_only=True, allow_null=True)
    at = serializers.DateTimeField(read_only=True)
    layer = serializers.CharField(required=False, help_text="Whose thread it joins. Default: yours.")
    text = serializers.CharField(required=False, allow_blank=True, max_length=MAX_COMMENT)
    start = serializers.IntegerField(required=False, allow_null=True)
    end = serializers.IntegerField(required=False, allow_null=True)
    flagged = serializers.BooleanField(required=False)


class WorkFilter(serializers.Serializer):
    layer = serializers.CharField(required=False, help_text="Default: all that you may see.")


class HistoryFilter(WorkFilter):
    annotation_id = serializers.IntegerField(min_value=1, max_value=MAX_ID, required=False)


class CommentFilter(WorkFilter):
    flagged = serializers.BooleanField(default=None, allow_null=True)


class FlagSerializer(serializers.Serializer):
    flagged = serializers.BooleanField()


def _narrowed(rows: QuerySet, user: User, document: Document, layer: str = "", **exact: Any) -> QuerySet:
    if layer:
        rows = rows.filter(layer__in=layers_read(user, [document.corpus_id], layer, field="layer"))
    return rows.filter(**{name: value for name, value in exact.items() if value is not None})


class Finish(Endpoint):
    @extend_schema(request=FinishSerializer, responses=CompletionSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Say that you have finished the document."""
        document, body = fetch(self.user, Document, Role.ANNOTATOR, pk=pk), self.body(FinishSerializer)
        layer = layer_to_write(self.user, document, body.pop("layer", None))
        return Response(CompletionSerializer(finish_document(document=document, layer=layer, **body)).data)

    @extend_schema(parameters=[LayerChoice], responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Put the document back into your queue."""
        document = fetch(self.user, Document, Role.ANNOTATOR, pk=pk)
        reopen_document(
            document=document, layer=layer_to_write(self.user, document, self.query(LayerChoice).get("layer"))
        )
        return Response(status=204)


class History(Endpoint):
    @extend_schema(parameters=[HistoryFilter], responses=ChangeSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Changes to the document's annotations, newest first."""
        document = fetch(self.user, Document, pk=pk)
        changes = _narrowed(history_of(document, self.user), self.user, document, **self.query(HistoryFilter))
        return self.page(changes, ChangeSerializer)


class Revert(Endpoint):
    @extend_schema(request=RevertSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Put the annotation back as it was before this change."""
        revert(author=self.user, change=fetch(self.user, Change, Role.ANNOTATOR, pk=pk), **self.body(RevertSerializer))
        return Response(status=204)


class Comments(Endpoint):
    @extend_schema(parameters=[CommentFilter], responses=CommentSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        document = fetch(self.user, Document, pk=pk)
        comments = _narrowed(comments_on(document, self.user), self.user, document, **self.query(CommentFilter))
        return self.page(comments, CommentSerializer)

    @extend_schema(request=CommentSerializer, responses={201: CommentSerializer})
    def post(self, request: Request, pk: int) -> Response:
        document = fetch(self.user, Document, Role.ANNOTATOR, pk=pk)
        comment = add_comment(author=self.user, document=document, **self.body(CommentSerializer))
        return Response(CommentSerializer(comment).data, status=201)


class OneComment(Endpoint):
    @extend_schema(request=FlagSerializer, responses=CommentSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        comment = fetch(self.user, Comment, Role.ANNOTATOR, pk=pk)
        set_flag(user=self.user, comment=comment, **self.body(FlagSerializer))
        return Response(CommentSerializer(comment).data)


class Flags(Endpoint):
    @extend_schema(responses=CommentSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's comments that await discussion."""
        return self.page(open_flags(fetch_project(self.user, slug), self.user), CommentSerializer)


urlpatterns = [
    path("documents/<int:pk>/completion/", Finish.as_view()),
    path("documents/<int:pk>/history/", History.as_view()),
    path("changes/<int:pk>/revert/", Revert.as_view()),
    path("documents/<int:pk>/comments/", Comments.as_view()),
    path("comments/<int:pk>/", OneComment.as_view()),
    path("projects/<str:slug>/flags/", Flags.as_view()),
]
