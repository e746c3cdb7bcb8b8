"""The job that reports on a lexicon's coverage and false hits. The report is the job's result."""

from collections.abc import Sequence

from django.db.models import QuerySet

from corpora.analysis import each_parse, ensure_analysed
from corpora.reference import Reference
from corpora.selection import Selection
from lexicon.evidence.coverage import Coverage
from lexicon.lexicons import clues_of
from lexicon.models import Lexicon
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Job, State
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import counted


def report_order(lexicon: Lexicon, *, corpora: Sequence[str], subsets: Sequence[str] = (), split: str = "") -> Order:
    selection = Selection.named(lexicon.project, corpora, subsets, split)
    if not lexicon.entries.exclude(strength="").exists():
        raise Refusal(f"{lexicon} has no strong or weak entries, so there are no clues to report on.")
    if not Reference(selection.corpora).with_expressions(selection.documents()).exists():
        raise Refusal(_nothing_marked(selection), field="corpora")
    params = {"lexicon": lexicon.pk, "name": lexicon.name, "selection": selection.to_data()}
    return Order(report_on_lexicon, f"Report on the lexicon {lexicon} in {selection}", params)


def _nothing_marked(selection: Selection) -> str:
    return (
        f"No document in {selection} has settled subjective expressions. Mark them and finish the documents, "
        "or adjudicate those that several people finished. Sentence labels are not enough."
    )


@job_kind("lexicon-report")
def report_on_lexicon(run: Run) -> None:
    selection = Selection(**run.params["selection"])
    reference = Reference(selection.corpora)
    ensure_analysed(run, marked := reference.with_expressions(selection.documents()), until=0.7)
    if not (clues := clues_of([run.params["lexicon"]])):
        raise Refusal("The lexicon was deleted or emptied meanwhile.")
    coverage = Coverage(clues)
    for batch in each_parse(run, marked, "Finding the clues", until=1):
        expressions = reference.private_states([document.pk for document, _ in batch])
        for document, parse in batch:
            if document.pk in expressions:
                coverage.add(parse, expressions[document.pk])
    if not (report := coverage.report())["documents"]:
        raise Refusal(_nothing_marked(selection))
    unused = selection.documents().count() - report["documents"]
    with run.finishing() as result:
        result.update(report, lexicon=run.params["name"], clues=len(clues), data=str(selection), job=run.job.pk)
        result["warnings"] = [f"Documents left out, as they are unfinished or await adjudication: {unused:,}."] * bool(
            unused
        )
        uses = counted(report["false_hits"]["all"]["count"], "use")
        result["summary"] = (
            f"{run.params['name']} has {uses} in {counted(report['documents'], 'document')} of {selection}."
        )
        result["page"] = ["lexicon-report", run.job.pk]


def reports() -> QuerySet[Job]:
    return Job.objects.filter(kind=report_on_lexicon.name, state=State.DONE).order_by("-pk")
