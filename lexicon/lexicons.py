"""Filling lexicons from files, and reading their clues."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from django.db import transaction
from django.db.models import QuerySet

from corpora.formats.files import single_file
from corpora.formats.report import Report
from lexicon.clues import Clue
from lexicon.models import Entry, Lexicon, SetMember
from lexicon.tff import Sets, read_tff
from subjsite.accounts.models import Project
from subjsite.accounts.projects import clean_name, named
from subjsite.database import insert_rows
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Queue
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.jsontext import json_text
from subjsite.wording import counted


def lexicon_import_order(*, lexicon: str, file_name: str, path: Path | None = None) -> Order:
    params = {"lexicon": clean_name(lexicon, field="lexicon")} | ({"path": str(path)} if path else {})
    return Order(import_lexicon, f"Import {file_name} into the lexicon {lexicon}", params)


@job_kind("import-lexicon", queue=Queue.SHORT)
def import_lexicon(run: Run) -> None:
    path, name = run.input_file()
    report = Report()
    entries = read_tff(single_file(path, name).lines(report), name, report)
    with run.finishing() as result:
        lexicon, _ = Lexicon.objects.select_for_update().get_or_create(
            project=run.job.project, name=run.params["lexicon"]
        )
        added = add_entries(lexicon, entries, origin=name)
        warnings = report.warnings()
        if known := len(entries) - added:
            warnings.append(f"Entries that the lexicon already had: {known:,}.")
        summary = f"Added {counted(added, 'entry', 'entries')} to {lexicon}."
        result.update(
            lexicon=lexicon.pk, entries=added, warnings=warnings, summary=summary, page=["lexicon", lexicon.pk]
        )


@transaction.atomic
def add_entries(lexicon: Lexicon, entries: dict[Clue, Sets], *, origin: str) -> int:
    """Add the entries and memberships that the lexicon lacks. Returns the number of new entries."""
    known = _ids(lexicon)
    new = [clue for clue in entries if clue not in known]
    rows = ((lexicon.pk, c.text, c.words[0].pos, _stored_words(c), c.strength, c.polarity, origin[:400]) for c in new)
    insert_rows(Entry, ["lexicon_id", "text", "pos", "words", "strength", "polarity", "origin"], rows)
    if names := {name for sets in entries.values() for name in sets}:
        added = lexicon.entries.filter(pk__gt=max(known.values(), default=0)).order_by("pk")
        ids = known | dict(zip(new, added.values_list("pk", flat=True), strict=True))
        sets = {name: lexicon.sets.get_or_create(name=name)[0].pk for name in sorted(names)}
        present = set(SetMember.objects.filter(set__lexicon=lexicon).values_list("entry", "set"))
        members = [
            (ids[clue], sets[name], strength, origin[:400])
            for clue, own in entries.items()
            for name, strength in own.items()
            if (ids[clue], sets[name]) not in present
        ]
        insert_rows(SetMember, ["entry_id", "set_id", "strength", "origin"], members)
    return len(new)


def _stored_words(clue: Clue) -> str:
    return json_text([list(word) for word in clue.words])


def _ids(lexicon: Lexicon) -> dict[Clue, int]:
    return {Clue.from_data(*row): pk for pk, *row in lexicon.entries.values_list("pk", "words", "strength", "polarity")}


@transaction.atomic
def make_default(lexicon: Lexicon) -> None:
    Lexicon.objects.filter(project=lexicon.project_id).update(is_default=False)
    Lexicon.objects.filter(pk=lexicon.pk).update(is_default=True)


def lexicons_named(project: Project, names: Sequence[str]) -> list[Lexicon]:
    """These lexicons, or without names the project's default."""
    if found := [named(project.lexicons.all(), name, field="lexicons") for name in dict.fromkeys(names)]:
        return found
    if default := list(project.lexicons.filter(is_default=True)):
        return default
    raise Refusal("The project has no default lexicon. Choose one.", field="lexicons")


def clues_of(lexicons: Iterable[Lexicon | int]) -> list[Clue]:
    rows = Entry.objects.filter(lexicon__in=lexicons).exclude(strength="").order_by("pk")
    return [Clue.from_data(*row) for row in rows.values_list("words", "strength", "polarity")]


def entries_of(lexicon: Lexicon, *, q: str = "", set: str = "", **exact: str) -> QuerySet[Entry]:
    """The entries in order, narrowed by part of a word, a set, and `pos`, `strength` or `polarity`."""
    entries = lexicon.entries.filter(
        text__contains=q.lower(), **{name: value for name, value in exact.items() if value}
    )
    if set:
        entries = entries.filter(memberships__set__name=set)
    return entries.order_by("text", "pk").prefetch_related("memberships__set")
