"""A curator's writes: deciding one case, and merging the rest of a document."""

from dataclasses import replace
from typing import Any

from django.db import transaction

from corpora.adjudication.loading import sheet_of
from corpora.adjudication.merging import EDIT, KEEP, REJECT, TAKE, Case, Choice
from corpora.adjudication.showing import Viewing
from corpora.adjudication.writing import complete_gold, lock, write_choices
from corpora.editing.annotating import delete_annotation, writable_layer
from corpora.models import Document
from corpora.records import Draft
from subjsite.accounts.models import User
from subjsite.errors import Conflict, Refusal
from subjsite.wording import counted


@transaction.atomic
def decide(
    *,
    author: User,
    document: Document,
    viewing: Viewing,
    case: str,
    revision: str,
    action: str,
    version: int | None = None,
    **changes: Any,
) -> None:
    """Decide the case with this key, in place of any earlier decision."""
    gold, scheme = writable_layer(author, document, gold=True), lock(document.corpus)
    sheet = sheet_of(document)
    shown = viewing.board(sheet)
    current = [(each["key"], each["revision"]) for each in shown["cases"]]
    if (case, revision) not in current:
        raise Conflict("This case changed after you opened it. Look at it again.", current=shown)
    found = sheet.board.cases[current.index((case, revision))]
    choice, span = _checked_choice(found, action, version, changes)
    if span and changes:
        span.check_offsets(document.length)
        scheme.check(span)
    rejected = found.gold if action == REJECT else None
    write_choices({sheet: {found: choice}}, author_id=author.pk)
    if rejected:
        annotation = gold.annotations.get(pk=rejected.id)
        delete_annotation(author=author, annotation=annotation, revision=annotation.revision)


def _checked_choice(case: Case, action: str, index: int | None, changes: dict[str, Any]) -> tuple[Choice, Draft | None]:
    """The choice, and the span that it would put into gold."""
    versions = case.group.versions
    if changes and action != EDIT:
        raise Refusal(f"Only the action “{EDIT}” can change {', '.join(changes)}.", field="action")
    if index is not None and action in (REJECT, KEEP):
        raise Refusal(f"The action “{action}” takes no version.", field="version")
    if index is not None and not 0 <= index < len(versions):
        raise Refusal(f"This case has {counted(len(versions), 'version')}, counted from 0.", field="version")
    if action == REJECT:
        return Choice(REJECT), None
    version = None if index is None else versions[index]
    if not (base := version.drafts[0] if version else case.gold if action != TAKE else None):
        reason = "Say which version to take." if action == TAKE else f"Gold has nothing here to {action}."
        raise Refusal(reason, field="version")
    return Choice(action, version, changes), replace(base, **changes)


@transaction.atomic
def merge_document(*, author: User, document: Document, viewing: Viewing, revision: str, finish: bool) -> None:
    """Write the agreed cases to gold. With `finish` complete it too, which no dispute may be open for."""
    writable_layer(author, document, gold=True)
    lock(document.corpus)
    sheet = sheet_of(document)
    if (shown := viewing.board(sheet))["revision"] != revision:
        raise Conflict("The annotations changed after you opened this document. Look at it again.", current=shown)
    if finish and shown["disputes"]:
        raise Refusal(f"Decide {counted(shown['disputes'], 'open dispute')} first.", field="finish")
    if finish and not (sheet.board.finishers or sheet.board.cases):
        raise Refusal("There is nothing to adjudicate until two annotators finish this document.", field="finish")
    write_choices({sheet: sheet.board.proposals(viewing.rule)}, author_id=author.pk, rule=viewing.rule)
    if finish:
        complete_gold([sheet])
