"""Tables and charts as files to download."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

KINDS = {"csv": "text/csv", "tex": "text/x-tex", "svg": "image/svg+xml"}
CHART_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"  # matplotlib styles inline


def file_response(content: bytes, name: str, *, lasting: bool = False) -> HttpResponse:
    """A chart is inline, so that a page can show it. `lasting` is for an address whose content never changes."""
    suffix = name.rpartition(".")[2]
    headers = {
        "Content-Disposition": content_disposition_header(suffix != "svg", name),
        "Cache-Control": "private, max-age=86400" if lasting else "no-store",
    }
    if suffix == "svg":
        headers["Content-Security-Policy"] = CHART_POLICY
    return HttpResponse(content, content_type=f"{KINDS[suffix]}; charset=utf-8", headers=headers)
