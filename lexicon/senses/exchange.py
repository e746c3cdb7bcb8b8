"""Importing and exporting sense labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from corpora.agreement.measuring import require_sighted
from corpora.formats.files import single_file
from corpora.formats.labels import same_name
from corpora.formats.report import Report, place
from lexicon.judgements import GOLD, RATER_NAME, seen_by
from lexicon.models import Judgement
from lexicon.senses.labelling import labels_in, on_senses, store_senses
from lexicon.senses.names import Name, starter_senses
from lexicon.senses.table import MAX_RATER, MODEL_LABELLED, Line, read_labels
from subjsite.accounts import audit
from subjsite.accounts.models import Project, User
from subjsite.database import batched
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Queue
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import counted

RATER_HELP = "Whose labels they are, where the table does not say. Default: gold."

Rater = tuple[int | None, str]  # a member's id, or else a source


def sense_import_order(*, file_name: str, rater: str = "", path: Path | None = None) -> Order:
    """Without `path`, the job reads its upload."""
    if len(rater := rater.strip()) > MAX_RATER:
        raise Refusal(f"A rater's name can have {MAX_RATER} characters.", field="rater")
    params = {"rater": rater} | ({"path": str(path)} if path else {})
    return Order(import_sense_labels, f"Import the sense labels in {file_name}", params)


@job_kind("import-sense-labels", queue=Queue.SHORT)
def import_sense_labels(run: Run) -> None:
    project, report, (path, file_name) = run.job.project, Report(), run.input_file()
    lines = list(_with_words(project, read_labels(single_file(path, file_name), report), file_name))
    given = _given(project, lines, run.params["rater"], file_name)
    if unlabelled := sum(not line.label for line in lines):
        report.warn("Rows without a label, whose senses now await one", count=unlabelled)
    with run.finishing() as result:
        ids = store_senses(project, {line.name: {"pos": line.pos, "gloss": line.gloss} for line in lines})
        judgements = on_senses(project.judgements.all())
        old: dict[tuple[int, Rater], tuple[int, str]] = {
            (s, (r, by)): (pk, v)
            for s, r, by, pk, v in judgements.values_list("sense", "rater", "source", "pk", "value")
        }
        new, replaced = [], []
        for (name, rater), line in given.items():
            pk, value = old.get((ids[name], rater), (0, ""))
            if value != line.label:
                new.append(
                    Judgement(project=project, sense_id=ids[name], rater_id=rater[0], source=rater[1], value=line.label)
                )
                if pk:
                    replaced.append(pk)
                    report.warn("Labels that replaced another by the same rater", file_name, line.number)
        for batch in batched(replaced, 500):
            judgements.filter(pk__in=batch).delete()
        Judgement.objects.bulk_create(new, batch_size=500)
        summary = f"Read {counted(len(given), 'label')}, of which {len(new):,} changed something."
        result.update(labels=len(given), changed=len(new), summary=summary, warnings=report.warnings())
        result.update(page=["senses", project.slug])


def _with_words(project: Project, lines: list[Line], file_name: str) -> Iterator[Line]:
    """A key such as `HARD1` needs no lemma, and may differ in letter case, if just one known sense has it."""
    known = defaultdict(set)
    for name in (*starter_senses(), *map(Name._make, project.senses.values_list("lemma", "key"))):
        known[name.key.casefold()].add(name)
    for line in lines:
        alike = [name for name in known.get(line.name.key.casefold(), ()) if line.name.lemma in ("", name.lemma)]
        if len(alike) == 1:
            yield line._replace(name=alike[0])
        elif line.name.lemma:
            yield line
        else:
            problem = f"“{line.name.key}” is no WordNet sense key, so it needs its word in a column lemma."
            raise Refusal(f"{place(file_name, line.number)}: {problem}")


def _given(project: Project, lines: list[Line], default: str, file_name: str) -> dict[tuple[Name, Rater], Line]:
    """A rater's name in another letter case is the same rater, and a member's name is that member."""
    members: dict[str, Rater] = {
        name: (pk, "") for pk, name in project.memberships.values_list("user", "user__username")
    }
    sources = project.judgements.filter(rater=None).values_list("source", flat=True).distinct()
    raters: dict[str, Rater] = {same_name(source): (None, source) for source in sources}
    raters |= {same_name(name): member for name, member in members.items()} | {GOLD: (None, GOLD)}
    names_raters, given = any(line.rater for line in lines), dict[tuple[Name, Rater], Line]()
    for line in (line for line in lines if line.label):
        where, name = place(file_name, line.number), line.rater or default or GOLD
        if names_raters and not (line.rater or default):
            raise Refusal(f"{where}: Other rows name a rater, but this one does not. Write gold, or a name.")
        rater = (name != GOLD and members.get(name)) or raters.setdefault(same_name(name), (None, name))
        if (first := given.setdefault((line.name, rater), line)).label != line.label:
            raise Refusal(f"{where}: Line {first.number} gives {line.name.key} another label by {name}. Keep one.")
    return given


def export_labels(project: Project, user: User | None = None, *, settled: bool = False) -> Sequence[tuple[str, ...]]:
    rows = label_rows(project, user, settled=settled)
    audit.record_export(f"Exported {counted(len(rows) - 1, 'sense label')}.", project=project)
    return rows


def label_rows(project: Project, user: User | None = None, *, settled: bool = False) -> Sequence[tuple[str, ...]]:
    """A header, then each rater's labels that the user may see, or the one label that counts for each sense."""
    header = ("inventory", "key", "lemma", "pos", "label")
    if not settled:
        judgements = on_senses(seen_by(user, project) if user else project.judgements.all())
        rows = judgements.values_list(*(f"sense__{column}" for column in header[:-1]), "value", RATER_NAME)
        return [(*header, "rater"), *sorted(rows)]
    if user:
        require_sighted(user, project)
    pos = {name: sense.pos for name, sense in starter_senses().items()}
    pos |= {Name(lemma, key): own for lemma, key, own in project.senses.values_list("lemma", "key", "pos")}
    return [(*header, "origin")] + [
        (name.inventory, name.key, name.lemma, pos[name], value or "", _origin(value, by_model))
        for name, (value, by_model) in sorted(labels_in(project).items())
    ]


def _origin(value: str | None, by_model: bool) -> str:
    return MODEL_LABELLED if by_model else "people" if value else "disputed"
