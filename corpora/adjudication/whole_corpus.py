"""The job that merges every document that awaits adjudication."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.db.models import Count

from corpora.adjudication.awaiting import awaiting
from corpora.adjudication.loading import Sheet, sheets_of, stamp_of
from corpora.adjudication.merging import KEEP, REJECT, TAKE
from corpora.adjudication.writing import complete_gold, lock, write_choices
from corpora.models import Annotation, Corpus
from corpora.records import GOLD
from subjsite.accounts.models import User
from subjsite.database import batched
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import Order, enqueue
from subjsite.jobs.running import Run
from subjsite.wording import counted

# Other people's saves wait while a batch is written.
BATCH_SPANS, BATCH_DOCUMENTS = 4000, 500
COUNTS = ("documents", "finished", "merged", "rejected", "kept", "disputes", "left_alone")


def start_merge(*, user: User, corpus: Corpus, rule: str) -> Job:
    order = Order(merge_corpus, f"Merge {corpus} into gold ({rule})", {"corpus": corpus.pk, "rule": rule})
    return enqueue(order, project=corpus.project, user=user)


@job_kind("merge")
def merge_corpus(run: Run) -> None:
    """Each batch is committed with the counts so far, so a new attempt goes on where a killed one stopped."""
    if not (corpus := Corpus.objects.filter(pk=run.params["corpus"]).first()):
        raise Refusal("The corpus was deleted.")
    counts = Counter[str](run.job.result or {})
    ids = [pk for pk in awaiting(corpus) if pk > counts["last"]]
    done = 0
    for batch in _batches(ids):
        run.progress(done / len(ids), f"{done:,} of {counted(len(ids), 'document')}")
        # Aligning takes longer than writing, so it is done before the lock, and again only if someone wrote meanwhile.
        stamp, sheets = stamp_of(batch), sheets_of(corpus, batch)
        with run.staging():
            lock(corpus)
            counts += _merge(run, sheets if stamp == stamp_of(batch) else sheets_of(corpus, batch))
            counts["last"] = batch[-1]
            run.owned.update(result=counts)
        done += len(batch)
    with run.finishing() as result:
        result.update({name: counts[name] for name in COUNTS})
        result.update(summary=_summary(counts), warnings=_warnings(counts), page=["adjudication", corpus.pk])


def _batches(ids: Sequence[int]) -> Iterator[list[int]]:
    for some in batched(ids, BATCH_DOCUMENTS):
        sizes = dict(Annotation.objects.filter(document__in=some).values_list("document").annotate(Count("pk")))
        batch, spans = [], 0
        for pk in some:
            batch.append(pk)
            spans += sizes.get(pk, 0)
            if spans >= BATCH_SPANS or pk == some[-1]:
                yield batch
                batch, spans = [], 0


def _merge(run: Run, sheets: list[Sheet]) -> Counter[str]:
    rule = run.params["rule"]
    unfinished = [sheet for sheet in sheets if not sheet.finished and GOLD not in sheet.board.finished]
    choices = {sheet: sheet.board.proposals(rule) for sheet in unfinished}
    disputes = {sheet: len(sheet.board.disputes(rule)) for sheet in unfinished}
    settled = [s for s in unfinished if not disputes[s] and (s.board.finishers or s.board.cases)]
    write_choices(choices, author_id=run.job.created_by_id, rule=rule)
    complete_gold(settled)
    actions = Counter(choice.action for cases in choices.values() for choice in cases.values())
    return Counter(
        documents=len(unfinished),
        finished=len(settled),
        merged=actions[TAKE],
        rejected=actions[REJECT],
        kept=actions[KEEP],
        disputes=sum(disputes.values()),
        left_alone=len(sheets) - len(unfinished),
        lost_links=sum(len(s.board.lost_links(case, rule)) for s, cases in choices.items() for case in cases),
    )


def _summary(counts: Counter[str]) -> str:
    if not counts["documents"]:
        return "No document was left to merge."
    merged = f"Merged {counted(counts['merged'], 'annotation')} into gold and rejected {counts['rejected']:,}."
    finished = f"Gold is finished in {counts['finished']:,} of {counted(counts['documents'], 'document')}."
    return f"{merged} {finished} {counted(counts['disputes'], 'dispute stays', 'disputes stay')} open."


def _warnings(counts: Counter[str]) -> list[str]:
    notes = {
        "kept": "Spans that gold had already, which were kept as they were",
        "left_alone": "Documents with finished gold, whose newer work was left for a curator",
        "lost_links": "Links that were left out, because their target was rejected or is in unfinished work",
    }
    return [f"{note}: {counts[name]:,}." for name, note in notes.items() if counts[name]]
