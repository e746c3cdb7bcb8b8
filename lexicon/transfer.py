"""Importing a file into a lexicon, and exporting one."""

from collections.abc import Iterator
from pathlib import Path

from corpora.formats.files import single_file
from corpora.formats.report import Report
from lexicon.blinding import sets_of
from lexicon.clues import STRENGTHS
from lexicon.formats.files import FORMATS, read_lexicon
from lexicon.formats.spelling import NONE, set_name
from lexicon.lexicons import add_listings, entries_of
from lexicon.listings import Member
from lexicon.models import Lexicon
from lexicon.storing import listings_of
from subjsite.accounts import audit
from subjsite.accounts.projects import clean_name, named
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Queue
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import counted, listed

LIST_STRENGTHS = (*STRENGTHS, NONE)


def lexicon_import_order(
    *, lexicon: str, file_name: str, path: Path | None = None, strength: str = "", polarity: str = "", set: str = ""
) -> Order:
    """`strength` and `polarity` are for a file that gives none. With `set`, all its entries join that set."""
    params = {
        "lexicon": clean_name(lexicon, field="lexicon"),
        "chosen": {name: value for name, value in (("strength", strength), ("polarity", polarity)) if value},
        "set": set and set_name(set),
    }
    return Order(
        import_lexicon, f"Import {file_name} into the lexicon {lexicon}", params | ({"path": str(path)} if path else {})
    )


@job_kind("import-lexicon", queue=Queue.SHORT)
def import_lexicon(run: Run) -> None:
    path, name = run.input_file()
    report = Report()
    entries = read_lexicon(single_file(path, name), report, **run.params.get("chosen", {}))
    if joined := run.params.get("set"):
        for listing in entries.values():
            listing.sets.setdefault(joined, Member(listing.clue.strength, listing.origin))
    with run.finishing() as result:
        lexicon, _ = Lexicon.objects.get_or_create(project=run.job.project, name=run.params["lexicon"])
        had = {tuple(map(tuple, words)) for words in lexicon.entries.values_list("words", flat=True)}
        steps = add_listings(lexicon, entries.values(), author=run.job.created_by, source=name)
        new = [step.after.clue for step in steps if step.after and not step.before]
        warnings = report.warnings()
        if known := len(entries) - len(new):
            warnings.append(f"Entries that the lexicon already had: {known:,}.")
        if twins := [clue.text for clue in new if clue.words in had]:
            warnings.append(f"Words that now have a second entry, with another strength or polarity: {listed(twins)}.")
        summary = f"Added {counted(len(new), 'entry', 'entries')} to {lexicon}."
        result.update(
            lexicon=lexicon.pk, entries=len(new), warnings=warnings, summary=summary, page=["lexicon", lexicon.pk]
        )


def export_lexicon(
    lexicon: Lexicon, format: str, *, blind: bool = False, **filters: str
) -> tuple[Iterator[bytes], int]:
    """The file, and the number of entries in it. See `entries_of` for the filters."""
    if filters.get("set"):
        named(sets_of(lexicon, blind), filters["set"], field="set")
    listings = listings_of(entries_of(lexicon, blind=blind, **filters).prefetch_related(None), blind=blind).values()
    entries = counted(len(listings), "entry", "entries")
    audit.record_export(f"Exported {entries} of the lexicon “{lexicon}” as {format}.", project=lexicon.project)
    return FORMATS[format].write(sorted(listings, key=lambda listing: listing.clue)), len(listings)
