from django.http import StreamingHttpResponse
from django.urls import URLPattern, path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.documents import DocumentFilter, RecordSerializer
from corpora.exporting.export import Export, export_for
from corpora.exporting.formats import JSONL, NAMES
from corpora.models import Corpus
from subjsite.accounts.access import fetch
from subjsite.rest.views import Endpoint


class ExportFilter(DocumentFilter):
    layer = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        max_length=200,
        help_text="Default: in JSONL all that you may see, and else the reference annotations among those.",
    )
    types = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="Write only annotations of these types."
    )


class ExportReportFilter(ExportFilter):
    format = serializers.ChoiceField(list(NAMES), default=JSONL)


class ExportReportSerializer(serializers.Serializer):
    documents = serializers.IntegerField()
    annotations = serializers.IntegerField(help_text="Chosen for the file. The warnings say which it cannot hold.")
    bytes = serializers.IntegerField()
    warnings = serializers.ListField(child=serializers.CharField())


class Exporting(Endpoint):
    def export(self, pk: int, filters: type[ExportFilter], **fixed: str) -> Export:
        corpus, chosen = fetch(self.user, Corpus, pk=pk), self.query(filters)
        self.refuse_unknown_filters()
        return export_for(self.user, corpus, **chosen, **fixed)


class ExportReport(Exporting):
    @extend_schema(parameters=[ExportReportFilter], responses=ExportReportSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """What the export with these parameters holds, and what it leaves out. This takes as long as the export."""
        return Response(self.export(pk, ExportReportFilter).rehearse())


def _download(name: str) -> URLPattern:
    """Each format has a route of its own, so that the schema can give its media type."""
    media_type = NAMES[name].media_type
    is_text = name == JSONL or media_type.startswith("text/")

    class Download(Exporting):
        @extend_schema(
            description=f"{NAMES[name].title}, as a stream.",
            parameters=[ExportFilter],
            responses={(200, media_type): RecordSerializer if name == JSONL else OpenApiTypes.BINARY},
        )
        def get(self, request: Request, pk: int) -> StreamingHttpResponse:
            export = self.export(pk, ExportFilter, format=name)
            return StreamingHttpResponse(
                export.hand_out(),
                content_type=media_type + "; charset=utf-8" * is_text,
                headers={"Content-Disposition": content_disposition_header(True, export.file_name)},
            )

    return path(f"corpora/<int:pk>/export.{name}", Download.as_view(), name=f"export.{name}")


urlpatterns = [*map(_download, NAMES), path("corpora/<int:pk>/export-report/", ExportReport.as_view())]
