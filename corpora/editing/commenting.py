"""Comments on a document, and flags that ask for discussion."""

from django.db.models import QuerySet

from corpora.editing.annotating import writable_layer
from corpora.models import Comment, Document, Layer
from corpora.records import check_span
from subjsite.accounts.access import require
from subjsite.accounts.models import Project, Role, User
from subjsite.accounts.projects import named
from subjsite.errors import Refusal


def comments_on(document: Document, user: User) -> QuerySet[Comment]:
    return document.comments.visible_to(user).select_related("layer", "author")


def open_flags(project: Project, user: User) -> QuerySet[Comment]:
    flags = Comment.objects.visible_to(user).filter(flagged=True, layer__corpus__project=project)
    return flags.select_related("layer", "author", "document")


def add_comment(
    *,
    author: User,
    document: Document,
    text: str = "",
    flagged: bool = False,
    layer: str = "",
    start: int | None = None,
    end: int | None = None,
) -> Comment:
    """`layer` names whose thread it joins, which is how a curator answers a blind annotator. Default: the author's."""
    if not text and not flagged:
        raise Refusal("Write a comment, or set the flag.", field="text")
    if start is not None and end is not None:
        check_span(start, end, document.length)
    elif start is not None or end is not None:
        raise Refusal("Give both start and end, or neither.", field="end" if end is None else "start")
    threads = Layer.objects.visible_to(author).filter(corpus=document.corpus_id).exclude(kind=Layer.Kind.MODEL)
    thread = named(threads, layer, field="layer") if layer else writable_layer(author, document)
    return document.comments.create(layer=thread, author=author, text=text, flagged=flagged, start=start, end=end)


def set_flag(*, user: User, comment: Comment, flagged: bool) -> None:
    """The comment's author may, and so may a curator."""
    require(user, comment.project_id, Role.ANNOTATOR if comment.author_id == user.pk else Role.CURATOR)
    comment.flagged = flagged
    comment.save(update_fields=["flagged"])
