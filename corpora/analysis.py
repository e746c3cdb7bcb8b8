"""Parsing documents once and keeping the result. A job that needs parses first has the missing ones made."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeVar

from django.db import transaction
from django.db.models import QuerySet

from corpora.models import Analysis, Annotation, Corpus, Document, Layer
from corpora.records import SENTENCE
from corpora.selection import Selection, batches_of
from corpora.text.parse import Parse
from corpora.text.parser import parse_texts, parser_name
from corpora.text.segments import segments
from corpora.updates import touch_documents
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import counted

T = TypeVar("T")

BATCH_CHARACTERS = 100_000  # a second or two of parsing


def analysis_order(corpus: Corpus) -> Order:
    return Order(analyse, f"Analyse {corpus}", {"selection": Selection([corpus.pk], []).to_data()})


@job_kind("analyse")
def analyse(run: Run) -> None:
    documents = Selection(**run.params["selection"]).documents()
    ensure_analysed(run, documents, until=1)
    with run.finishing() as result:
        result["documents"] = documents.filter(analysis__isnull=False).count()
        result["summary"] = f"{counted(result['documents'], 'document')} analysed."


def ensure_analysed(run: Run, *parts: QuerySet[Document], until: float, step: str = "Analysing the text") -> None:
    def orders() -> Iterator[Order]:
        for documents in parts:
            for ids in batches_of(documents.filter(analysis=None), BATCH_CHARACTERS):
                yield Order(analyse_batch, params={"documents": ids})

    run.delegate(step, orders, until=until)


@job_kind("analyse-batch")
def analyse_batch(run: Run) -> None:
    parsed = _parse(run.params["documents"])
    with run.finishing():
        _store(parsed)


def parses_of(ids: list[int]) -> list[tuple[Document, Parse]]:
    """These documents with their parses. Those that have none yet are parsed here."""
    stored = dict(Analysis.objects.filter(pk__in=ids).values_list("pk", "parse"))
    found = [(d, Parse.from_bytes(d.text, stored[d.pk])) for d in Document.objects.filter(pk__in=list(stored))]
    if missing := [pk for pk in ids if pk not in stored]:
        _store(fresh := _parse(missing, again=True))
        found += fresh
    return sorted(found, key=lambda pair: pair[0].pk)


def each_parse(
    run: Run, documents: QuerySet[Document], message: str, *, until: float
) -> Iterator[list[tuple[Document, Parse]]]:
    """Go through the documents in batches, while the job's progress rises to `until`."""
    batches, since = list(batches_of(documents, 5 * BATCH_CHARACTERS)), run.job.progress
    for done, ids in enumerate(batches):
        run.progress(since + (until - since) * done / len(batches), message)
        yield parses_of(ids)


def _parse(ids: list[int], *, again: bool = False) -> list[tuple[Document, Parse]]:
    rows = Document.objects.filter(pk__in=ids).order_by("pk")
    documents = list(rows if again else rows.filter(analysis=None))
    labelled = defaultdict(list)
    if unsplit := [document.pk for document in documents if document.sentences is None]:
        labels = Annotation.objects.filter(document__in=unsplit, type=SENTENCE, layer__staged_by=None)
        labels = labels.exclude(layer__kind=Layer.Kind.MODEL)
        for document, start, end in labels.values_list("document", "start", "end"):
            labelled[document].append((start, end))
    texts = [(d.text, segments(d.text, d.sentences, labelled[d.pk])) for d in documents]
    return list(zip(documents, parse_texts(texts), strict=True)) if texts else []


def unchanged(made: list[tuple[Document, T]]) -> list[tuple[Document, T]]:
    """Lock the documents, and keep what was made of those whose boundaries have not changed meanwhile."""
    locked = Document.objects.filter(pk__in=[document.pk for document, _ in made]).select_for_update(no_key=True)
    boundaries = dict(locked.order_by("pk").values_list("pk", "sentences"))
    return [(d, result) for d, result in made if boundaries.get(d.pk, ...) == d.sentences]


@transaction.atomic
def _store(parsed: list[tuple[Document, Parse]]) -> None:
    parsed = unchanged(parsed)
    rows = [
        Analysis(
            document=document,
            parser=parser_name(),
            tokens=len(parse),
            lemmas=" ".join(dict.fromkeys(parse.lemmas)),
            parse=parse.to_bytes(),
        )
        for document, parse in parsed
    ]
    Analysis.objects.bulk_create(rows, ignore_conflicts=True)  # another job may have wanted the same documents
    for document, parse in parsed:
        if document.sentences is None:
            Document.objects.filter(pk=document.pk).update(sentences=parse.sentences)
    touch_documents(Document.objects.filter(pk__in=[d.pk for d, _ in parsed if d.sentences is None]))
