"""Writing the audit trail. Who acts is read from the request being served, so that no write has to be told."""

import getpass
from collections.abc import Callable
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponse

from subjsite.accounts.audit_backlog import store_soon
from subjsite.accounts.models import Action, AuditEntry, Channel, Project, User

SHOWN_KEY = 8  # as many characters of a token as the account page shows

View = Callable[[HttpRequest], HttpResponse]

_request: ContextVar[HttpRequest | None] = ContextVar("request", default=None)


def record(action: Action, text: str, *, project: Project | None = None, user: User | None = None) -> None:
    """Call it inside the write's transaction. `user` is for one who acts before they are signed in."""
    _entry(action, text, project, user).save()


def record_export(text: str, *, project: Project | None = None, action: Action = Action.EXPORT) -> None:
    """For what hands something out and stores nothing, so that neither a busy database nor a full disk stops it."""
    store_soon(_entry(action, text, project, None))


def remember_request(get_response: View) -> View:
    """Middleware."""

    def respond(request: HttpRequest) -> HttpResponse:
        earlier = _request.set(request)
        try:
            return get_response(request)
        finally:
            _request.reset(earlier)

    return respond


def _entry(action: Action, text: str, project: Project | None, user: User | None) -> AuditEntry:
    # A path or an argument may hold what no database stores.
    text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    entry = AuditEntry(action=action, text=text, project=project, project_slug=project.slug if project else "")
    if request := _request.get():
        area = request.path_info.split("/")[1]
        entry.channel = {"api": Channel.REST, "admin": Channel.ADMIN}.get(area, Channel.PAGE)
        entry.user = (user or request.user).get_username()
        # DRF puts the user and the token that it finds on Django's own request.
        entry.token = getattr(getattr(request, "auth", None), "token_key", "")[:SHOWN_KEY]
    else:
        entry.channel, entry.user = Channel.COMMAND, _system_account()
    return entry


def _system_account() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return ""
