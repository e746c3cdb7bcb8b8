"""Keeping lexicons in step with verdicts: an accepted word is in a set for each run that proposed it."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db import transaction

from lexicon import clues
from lexicon.blinding import reviewed_origin
from lexicon.clues import ANY_POS, STRENGTHS, Clue
from lexicon.lexicons import lexicons_named
from lexicon.listings import Listing, Member, Step
from lexicon.models import BootstrapRun, Candidate, Destination, Lexicon, ReviewedEntry
from lexicon.review.verdicts import Judged, Word, judged_words, on_words, words_of
from lexicon.storing import listings_of, lock, record, write
from subjsite.accounts.models import Project, User
from subjsite.wording import listed


class Wanted(NamedTuple):
    """How a word should stand in one lexicon. Without `sets`, verdicts give it no place there."""

    clue: Clue
    sets: dict[str, Member]
    governed: set[str]  # the sets of all the runs that proposed it


def set_name(run: BootstrapRun) -> str:
    return f"{run.method}-run-{run.pk}"


def destination_of(run: BootstrapRun) -> Lexicon | None:
    chosen = Lexicon.objects.filter(pk__in=Destination.objects.filter(run=run).values("lexicon"))
    return chosen.first() or run.project.lexicons.filter(is_default=True).first()


def lock_review(project: Project) -> None:
    """Two verdicts at once would each settle the word without seeing the other."""
    Project.objects.select_for_update(no_key=True).only("pk").get(pk=project.pk)


@transaction.atomic
def choose_destination(run: BootstrapRun, lexicon: Lexicon, *, author: User) -> None:
    """The words that are accepted already move there too."""
    lock_review(run.project)
    before = destination_of(run)
    Destination.objects.update_or_create(run=run, defaults={"lexicon": lexicon})
    summary = f"Sent the accepted words of {set_name(run)} to {lexicon}"
    enter_words(run.project, words_of(run), author=author, summary=summary, also=[before] if before else [])


@transaction.atomic
def enter_accepted(run: BootstrapRun) -> None:
    """Fill a new run's set with those of its words that were accepted before it."""
    lock_review(run.project)
    if destination_of(run):
        enter_words(run.project, words_of(run), author=None, summary=f"Filled {set_name(run)} from earlier verdicts")


def enter_words(
    project: Project, words: Collection[Word], *, author: User | None, summary: str, also: Collection[Lexicon] = ()
) -> None:
    """Make the runs' lexicons, and those in `also`, say what the verdicts on these words now say."""
    judged = judged_words(on_words(project), words)
    accepted = {word: each for word, each in judged.items() if each.outcome in STRENGTHS}
    proposers = _proposers(project, words)
    destinations = _destinations(project, {run for word in accepted for run in proposers[word]})
    for lexicon in sorted({*destinations.values(), *also}, key=lambda lexicon: lexicon.pk):
        wanted = []
        for word in words:
            here = [run for run in proposers[word] if destinations.get(run.pk) == lexicon]
            wanted.append(_wanted(word, accepted.get(word), here, {*map(set_name, proposers[word])}))
        _bring_in_step(lexicon, wanted, author, summary)


def _proposers(project: Project, words: Collection[Word]) -> dict[Word, list[BootstrapRun]]:
    runs, proposers = project.bootstrap_runs.only("method", "project").in_bulk(), defaultdict(list)
    candidates = Candidate.objects.filter(run__in=runs, word__in={word for word, _ in words})
    for word, pos, run in candidates.order_by("run").values_list("word", "pos", "run"):
        proposers[word, pos].append(runs[run])
    return proposers


def _destinations(project: Project, needed: set[BootstrapRun]) -> dict[int, Lexicon]:
    chosen = {row.pk: row.lexicon for row in Destination.objects.filter(run__project=project).select_related("lexicon")}
    for run in needed:
        if run.pk not in chosen:
            chosen[run.pk] = Destination.objects.create(run=run, lexicon=lexicons_named(project, [])[0]).lexicon
    return chosen


def _wanted(word: Word, accepted: Judged | None, runs: list[BootstrapRun], governed: set[str]) -> Wanted:
    clue = Clue((clues.Word(*word, stemmed=True),))
    if not accepted:
        return Wanted(clue, {}, governed)
    reviewers = listed(sorted(verdict.rater for verdict in accepted.verdicts))
    sets = {set_name(run): Member(accepted.outcome, reviewed_origin(run, reviewers)) for run in runs}
    return Wanted(Clue(clue.words, accepted.outcome, accepted.polarity), sets, governed)


def _bring_in_step(lexicon: Lexicon, words: list[Wanted], author: User | None, summary: str) -> None:
    lock(lexicon)
    entries = lexicon.entries.filter(text__in={wanted.clue.text for wanted in words})
    made = dict(ReviewedEntry.objects.filter(entry__in=entries).values_list("entry", "clue"))
    by_text: dict[str, dict[int, Listing]] = defaultdict(dict)
    for pk, listing in listings_of(entries).items():
        by_text[listing.clue.text][pk] = listing
    steps, ours = [], set()
    for wanted in words:
        namesakes = by_text[wanted.clue.text]
        own = {pk for pk, listing in namesakes.items() if pk in made and _untouched(listing, made[pk], wanted)}
        steps += [step for step in _steps(wanted, namesakes, own) if step.before != step.after]
        ours |= own
    if not steps:
        return
    steps = write(lexicon, steps)
    record(lexicon, steps, author=author, summary=summary)
    ReviewedEntry.objects.filter(entry__in=[step.entry for step in steps]).delete()
    ReviewedEntry.objects.bulk_create(
        ReviewedEntry(entry_id=pk, clue=after.clue)
        for pk, before, after in steps
        if after and (pk in ours or not before)
    )


def _untouched(listing: Listing, as_made: list, wanted: Wanted) -> bool:
    """An entry that someone has edited or put in another set is theirs from then on."""
    same = listing.clue == Clue.from_data(*as_made) and listing.clue.words == wanted.clue.words
    return same and listing.sets.keys() <= wanted.governed


def _steps(wanted: Wanted, namesakes: dict[int, Listing], own: set[int]) -> Iterator[Step]:
    """The sets go to an entry that is a clue already. Only without one do verdicts keep an entry of their own."""
    others = {pk: listing for pk, listing in namesakes.items() if pk not in own}
    twins = {pk: listing for pk, listing in others.items() if listing.clue.words == wanted.clue.words}
    host = next((pk for pk, listing in twins.items() if listing.clue.strength), None)
    for pk, listing in twins.items():
        kept = {name: member for name, member in listing.sets.items() if name not in wanted.governed}
        yield Step(pk, listing, listing._replace(sets=kept | (wanted.sets if pk == host else {})))
    after = None
    if wanted.sets and not host:
        # The new entry is matched in preference to a broader one, whose polarity would be lost.
        broader = (
            each.clue for each in others.values() if each.clue.words[0].pos in (ANY_POS, wanted.clue.words[0].pos)
        )
        polarity = wanted.clue.polarity or next((clue.polarity for clue in broader if clue.polarity), "")
        after = Listing(wanted.clue._replace(polarity=polarity), next(iter(wanted.sets.values())).origin, wanted.sets)
    mine = min(own, default=None)
    yield Step(mine, namesakes[mine] if mine else None, after)
