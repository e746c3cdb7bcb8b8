"""Measuring a corpus, which the page, REST and the command all call. A result is kept until the work changes."""

import csv
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any
from uuid import uuid4

from django.core.exceptions import PermissionDenied
from django.utils import timezone

from corpora.agreement.cases import Cases, LabelCases, Narrowing, SpanCases
from corpora.agreement.labelling import labelling_of
from corpora.agreement.loading import Scope
from corpora.agreement.questions import choose, questions_of
from corpora.agreement.report import Reporter
from corpora.agreement.suggested import notice_of
from corpora.agreement.tables import SPANS
from corpora.models import AgreementReport, Corpus
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Project, User
from subjsite.errors import Refusal
from subjsite.jsontext import json_text, load_json

KEPT = 30  # reports per corpus
MAX_ORDER = 5000


@dataclass(frozen=True)
class Options:
    """`order` is a line of CSV, so a value with a comma goes in double quotes."""

    attribute: str = ""
    level: str = ""
    order: str = ""
    against: str = ""
    subsets: Sequence[str] = ()
    split: str = ""

    def values(self) -> list[str]:
        return values_in(self.order)

    def scope(self, corpus: Corpus) -> Scope:
        return Scope(corpus, against=self.against, subsets=self.subsets, split=self.split)


def values_in(order: str) -> list[str]:
    if len(order) > MAX_ORDER:
        raise Refusal(f"The order can be {MAX_ORDER:,} characters at most.", field="order")
    lines = csv.reader(order.splitlines(), skipinitialspace=True)
    return [value.strip() for line in lines for value in line if value.strip()]


def require_sighted(user: User, project: Project, what: str = "agreement") -> None:
    if user.blind_in(project):
        raise PermissionDenied(f"This project is blind, and {what} would reveal other people's work. Ask a curator.")


def fetch_measurable(user: User, pk: int) -> Corpus:
    corpus = fetch(user, Corpus.objects.select_related("project"), pk=pk)
    require_sighted(user, corpus.project)
    return corpus


def stored_report(corpus: Corpus, key: str) -> dict[str, Any] | None:
    data = corpus.agreement_reports.filter(key=key).values_list("data", flat=True).first()
    return load_json(data) if data else None


def measure(
    corpus: Corpus,
    options: Options,
    *,
    or_first: bool = False,
    progress: Callable[[float, str], None] = lambda fraction, message: None,
) -> dict[str, Any]:
    """With `or_first`, the first attribute is measured when none is obvious, where otherwise the choices are named."""
    scope, asked = options.scope(corpus), [asdict(options), or_first]
    key = scope.fingerprint(asked)
    if stored := stored_report(corpus, key):
        return stored
    progress(0.1, "Reading the annotations")
    started, work = timezone.now(), scope.work()
    progress(0.45, "Comparing them")
    questions = questions_of(work)
    chosen = choose(questions, options.attribute, or_first=or_first)
    reporter = Reporter(work, scope.as_finished(work), scope.guidelines())
    report = reporter.report(questions, chosen, options.level, options.values())
    progress(0.85, "Checking for later edits")
    report["suggestions"] = scope.suggestions()
    if report["suggestions"]:
        report["warnings"].append(notice_of(report["suggestions"]))
    if options.scope(corpus).fingerprint(asked) != key:
        key = uuid4().hex  # no later request may take it for current
        report["warnings"].append("The work changed while this was computed. Ask again to count the latest edits.")
    data = json_text({**report, "corpus": corpus.name, "key": key, "computed_at": started})
    AgreementReport.objects.bulk_create([AgreementReport(corpus=corpus, key=key, data=data)], ignore_conflicts=True)
    surplus = corpus.agreement_reports.order_by("-pk").values_list("pk", flat=True)[KEPT:]
    AgreementReport.objects.filter(pk__in=list(surplus)).delete()
    return load_json(data)


def cases_of(corpus: Corpus, options: Options, of: str, narrowing: Narrowing) -> Cases:
    """The cases of a period are shown as they stood then."""
    scope = options.scope(corpus)
    now = scope.shared(people_only=not narrowing.second).work()
    # Only the whole work tells which label a short name means, and which types a label of several pools.
    if of != SPANS and not any(q.name == options.attribute and len(q.types) < 2 for q in questions_of(now)):
        now = scope.work()
    work = scope.as_finished(now) if narrowing.period else now
    if of == SPANS:
        return SpanCases(work, narrowing)
    if not (question := choose(questions_of(now), options.attribute)):
        raise Refusal("The annotators have given no labels yet.", field="attribute")
    return LabelCases(work, labelling_of(work, question, options.level, options.values()), narrowing)
