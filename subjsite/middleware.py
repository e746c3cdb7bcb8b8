"""What every request and response must pass."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; frame-src 'none'; frame-ancestors 'none'; "
    "base-uri 'none'; form-action 'self'"
)

API_ERRORS = {
    404: "There is no such address. /api/v1/docs/ lists them all.",
    500: "The server failed. Its log has the cause.",
}

View = Callable[[HttpRequest], HttpResponse]


def guard(get_response: View) -> View:
    def respond(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > settings.MAX_UPLOAD_BYTES:
            message = f"An upload can be {settings.MAX_UPLOAD_BYTES / 2**30:g} GB at most. Zip or split the file."
            if request.path.startswith("/api/"):
                return JsonResponse({"detail": message}, status=413)
            return HttpResponse(message, "text/plain", status=413)
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return JsonResponse({"detail": "The address holds a NUL character."}, status=400)
        response = get_response(request)
        if request.path.startswith("/api/"):
            response = _for_scripts(request, response)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return respond


def _for_scripts(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Django's own answers, in the form that a script expects."""
    status = response.status_code
    if status == 301 and request.method not in ("GET", "HEAD"):
        response.status_code = 308  # to add a missing slash; after 301, clients drop the body and send GET
    if status >= 400 and response.get("Content-Type") != "application/json":
        detail = API_ERRORS.get(status, f"{response.reason_phrase}.")
        kept = {name: response[name] for name in ("Allow", "Retry-After", "WWW-Authenticate") if name in response}
        return JsonResponse({"detail": detail}, status=status, headers=kept)
    return response
