"""The audit trail over REST. Each view serves a project's address and the site's."""

from django.http import StreamingHttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from subjsite.accounts.audit_reading import COLUMNS, AuditFilter, Trail
from subjsite.accounts.models import Action, AuditEntry
from subjsite.rest.views import Endpoint


class AuditEntrySerializer(serializers.ModelSerializer):
    action = serializers.CharField(help_text=f"One of: {', '.join(Action.values)}.")

    class Meta:
        model = AuditEntry
        fields = COLUMNS


class Entries(Endpoint):
    @extend_schema(parameters=[AuditFilter], responses=AuditEntrySerializer(many=True))
    def get(self, request: Request, slug: str | None = None) -> Response:
        """Role changes, deletions and exports, newest first. A project's need its manager, and the site's its owner."""
        return self.page(Trail(self.user, slug).entries(**self.query(AuditFilter)), AuditEntrySerializer)


class Download(Endpoint):
    @extend_schema(parameters=[AuditFilter], responses={(200, "text/csv"): str})
    def get(self, request: Request, slug: str | None = None) -> StreamingHttpResponse:
        """The audit trail as CSV, by rising id."""
        trail = Trail(self.user, slug)
        entries = trail.entries(**self.query(AuditFilter))
        self.refuse_unknown_filters()
        return StreamingHttpResponse(
            trail.export(entries),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, f"audit-{slug or 'site'}.csv")},
        )


urlpatterns = [
    path("projects/<str:slug>/audit/", Entries.as_view()),
    path("projects/<str:slug>/audit.csv", Download.as_view(), name="audit-csv"),
    path("audit/", Entries.as_view()),
    path("audit.csv", Download.as_view(), name="site-audit-csv"),
]
