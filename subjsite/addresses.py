"""The addresses that whoever runs the site gives it. Settings import this, so it needs no Django."""

from urllib.parse import SplitResult, urlsplit

from subjsite.errors import Refusal

LOOPBACK = ("localhost", "127.0.0.1", "::1")
USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(url: str) -> str:
    """The site's address as a browser writes it in `Origin`: in lower case, and without the scheme's usual port."""
    parts = _split(url)
    if not parts or parts.path.strip("/") or parts.query or parts.fragment:
        raise Refusal(f"“{url}” cannot be the site's address. Give one such as https://lab.example.org, with no path.")
    port = "" if parts.port in (None, USUAL_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{host_of(url)}{port}"


def host_of(url: str) -> str:
    name = urlsplit(url).hostname or ""
    return f"[{name}]" if ":" in name else name


def checked_issuer(url: str) -> str:
    """What an OpenID provider answers is believed because it came over TLS."""
    parts = _split(url)
    if not parts or (parts.scheme != "https" and parts.hostname not in LOOPBACK):
        raise Refusal(f"“{url}” cannot be the OpenID provider's address. Give its issuer, which starts with https://.")
    return url.removesuffix("/.well-known/openid-configuration").rstrip("/")


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in USUAL_PORTS and parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        return None
    return parts if usable else None
