from pathlib import Path
from typing import Any

from django.core.files.uploadhandler import TemporaryFileUploadHandler
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.formats import FORMATS
from corpora.formats.columns import COLUMN_HELP, Columns
from corpora.formats.preview import preview
from corpora.formats.single_source import LAYER_HELP
from corpora.importing import import_order
from corpora.models import Corpus
from corpora.records import MAX_LABEL
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Endpoint


def _column(role: str) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, max_length=1000, help_text=COLUMN_HELP[role])


class ImportSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True, help_text="A file in one of the formats, or a zip.")
    format = serializers.CharField(default="", allow_blank=True, help_text=f"{', '.join(FORMATS)}; else recognised.")
    layer = serializers.CharField(default="", allow_blank=True, max_length=MAX_LABEL, help_text=LAYER_HELP)
    analyse = serializers.BooleanField(default=True)
    text_column = _column("text")
    label_column = _column("label")
    annotator_column = _column("annotator")


class Imports(Endpoint):
    parser_classes = [MultiPartParser]

    @extend_schema(request=ImportSerializer, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        body = self.body(ImportSerializer)
        upload = body.pop("file")
        order = import_order(corpus=corpus.name, file_name=upload.name, **body)
        return accepted(enqueue(order, project=corpus.project, user=self.user, upload=upload))


class PreviewSpanSerializer(serializers.Serializer):
    layer = serializers.CharField()
    type = serializers.CharField()
    start = serializers.IntegerField(help_text="In the excerpt's text.")
    end = serializers.IntegerField()
    fragments = serializers.ListField(child=serializers.ListField(child=serializers.IntegerField()))
    attributes = serializers.DictField()
    words = serializers.CharField()


class ExcerptSerializer(serializers.Serializer):
    name = serializers.CharField()
    length = serializers.IntegerField(help_text="Of the whole document.")
    offset = serializers.IntegerField(help_text="Where in the document `text` begins.")
    text = serializers.CharField()
    annotations = PreviewSpanSerializer(many=True)


class ImportPreviewSerializer(serializers.Serializer):
    format = serializers.CharField(help_text="Empty if none was recognised.")
    read = serializers.IntegerField(help_text="The documents that the counts and warnings rest on.")
    complete = serializers.BooleanField(help_text="Those are all that the file has.")
    excerpts = ExcerptSerializer(many=True)
    layers = serializers.DictField(child=serializers.IntegerField())
    types = serializers.DictField(child=serializers.IntegerField())
    columns = serializers.ListField(child=serializers.CharField(), allow_null=True, help_text="A table's header.")
    warnings = serializers.ListField(child=serializers.CharField())
    error = serializers.CharField(allow_null=True, help_text="What the import would fail with.")


class ImportPreview(Endpoint):
    parser_classes = [MultiPartParser]

    def initialize_request(self, request: Any, *args: Any, **kwargs: Any) -> Request:
        request.upload_handlers = [TemporaryFileUploadHandler(request)]  # readers need a path, also for a small file
        return super().initialize_request(request, *args, **kwargs)

    @extend_schema(request=ImportSerializer, responses=ImportPreviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Read the start of a file as the import would, and store nothing."""
        fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        body = self.body(ImportSerializer)
        upload, columns = body["file"], Columns(**{role: body[f"{role}_column"] for role in COLUMN_HELP})
        path = Path(upload.temporary_file_path())
        found = preview(path, upload.name, format=body["format"], columns=columns, layer=body["layer"])
        return Response(found.to_data())
