from django.contrib import admin
from django.contrib.auth.decorators import login_not_required, login_required
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

from subjsite.middleware import POLICY

APPS = ["subjsite.accounts", "subjsite.jobs", "corpora", "lexicon", "classifiers"]

# The admin's own form would be a way round the rate limit on signing in.
admin.site.login = login_required(admin.site.login)  # type: ignore[method-assign]
admin.site.login.login_required = True  # type: ignore[attr-defined]
admin.site.site_header = "Subjsite administration"


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})


class ApiDocs(SpectacularSwaggerSplitView):
    @property
    def default_response_headers(self) -> dict[str, str]:
        """Swagger UI has inline styles."""
        return super().default_response_headers | {
            "Content-Security-Policy": f"{POLICY}; style-src 'self' 'unsafe-inline'"
        }


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("admin/", admin.site.urls),
    path(
        "api/v1/schema/",
        SpectacularAPIView.as_view(content_negotiation_class=DefaultContentNegotiation),
        name="schema",
    ),
    path("api/v1/docs/", ApiDocs.as_view(), name="api-docs"),
    *(path("api/v1/", include(f"{app}.api")) for app in APPS),
    *(path("", include(f"{app}.urls")) for app in APPS),
]
