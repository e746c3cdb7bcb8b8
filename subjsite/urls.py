from allauth.socialaccount.models import SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import include, path, reverse
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.negotiation import DefaultContentNegotiation

from subjsite.middleware import POLICY

APPS = ["subjsite.accounts", "subjsite.jobs", "corpora", "lexicon", "classifiers", "subjsite.archives"]


def admin_login(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect_to_login(request.GET.get("next") or reverse("admin:index"))
    if not request.user.is_staff:
        raise PermissionDenied("Only whoever runs this site can use its administration.")
    return redirect("admin:index")


# The admin's own forms would be ways round the rate limits on passwords.
admin.site.login = login_not_required(admin_login)  # type: ignore[method-assign, assignment]
admin.site.password_change = RedirectView.as_view(pattern_name="account_change_password")  # type: ignore[method-assign, assignment]
admin.site.unregister([SocialApp, SocialToken])  # the provider comes from the settings, and no token is kept
admin.site.site_header = "Subjsite administration"


@login_not_required
def healthz(request: HttpRequest) -> JsonResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return JsonResponse({"status": "ok"})


class ApiDocs(SpectacularSwaggerSplitView):
    template_name = "api_docs.html"

    @property
    def default_response_headers(self) -> dict[str, str]:
        """Swagger UI has inline styles."""
        return super().default_response_headers | {
            "Content-Security-Policy": f"{POLICY}; style-src 'self' 'unsafe-inline'"
        }


handler500 = "subjsite.failures.failure"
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
