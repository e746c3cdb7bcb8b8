from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.formats import FORMATS
from corpora.formats.columns import COLUMN_HELP
from corpora.importing import import_order
from corpora.models import Corpus
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Endpoint


def _column(role: str) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, max_length=1000, help_text=COLUMN_HELP[role])


class ImportSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True, help_text="A text, JSON lines, CSV, TSV, XLSX or zip file.")
    format = serializers.CharField(default="", allow_blank=True, help_text=f"{', '.join(FORMATS)}; else recognised.")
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
