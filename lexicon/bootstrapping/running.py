"""The job that bootstraps subjective words from a few seeds."""

from collections.abc import Iterator
from itertools import compress, islice

from django.db.models import Count, Sum

from corpora.analysis import ensure_analysed
from corpora.selection import Selection
from lexicon.bootstrapping.guards import GUARDS
from lexicon.bootstrapping.methods import METHODS, Inputs
from lexicon.bootstrapping.reranking import store_ranking
from lexicon.bootstrapping.seeds import labels_behind
from lexicon.bootstrapping.tables import pattern_tables
from lexicon.models import BootstrapRun, Candidate
from lexicon.review.entering import enter_accepted
from lexicon.review.verdicts import Word, settled_words
from subjsite.accounts.models import Project
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.running import Run
from subjsite.wording import counted, listed

CURRENT, NONE = "current", "none"  # the verdicts that a run can be given, besides an earlier run's
SEED_ADVICE = "Give nouns that the corpus uses, in the singular, or add more text."


@job_kind("bootstrap")
def bootstrap(run: Run) -> None:
    project, method = run.job.project, METHODS[run.params["method"]]
    selection, parameters = Selection(**run.params["selection"]), run.params["parameters"]
    ensure_analysed(run, selection.documents(), until=0.7)
    tables = pattern_tables(run, selection, {"noun", *parameters["pos"]}, until=0.8)
    nouns = tables["noun"]
    extracted = {word for table in tables.values() for word in compress(table.words, table.counts.sum(axis=0))}
    if extracted.isdisjoint(seeds := parameters["seeds"]):
        raise Refusal(f"No pattern in {selection} extracts any of the seeds ({listed(seeds)}). {SEED_ADVICE}")
    run.log(f"{counted(len(nouns.patterns), 'pattern')} extract {counted(len(nouns.words), 'noun')}.")

    inputs, proposals = Inputs(run, tables, _verdicts(project, run.params["verdicts"]), parameters), []
    for proposal in islice(method.propose(inputs), parameters["words"]):
        proposals.append(proposal)
        run.progress(0.9 + 0.1 * len(proposals) / parameters["words"], f"Round {proposal.round}")

    statistics = selection.documents().aggregate(documents=Count("pk"), tokens=Sum("analysis__tokens"))
    statistics |= {"patterns": len(nouns.patterns), "nouns": len(nouns.words), "candidates": len(proposals)}
    labels_seen = labels_behind(project, seeds)
    with run.finishing() as result:
        record = BootstrapRun.objects.create(
            project=project,
            method=run.params["method"],
            data=str(selection),
            parameters=parameters | {"selection": selection.to_data()},
            missing_seeds=sorted(set(seeds).union(*parameters["rivals"]) - extracted),
            labels_seen=labels_seen,
            verdicts=sorted([*word, verdict] for word, verdict in inputs.verdicts.items()),
            statistics=statistics,
            ranking=store_ranking(inputs.ranking.getvalue()),
        )
        Candidate.objects.bulk_create(
            Candidate(run=record, rank=rank, uses=tables[proposal.pos].uses[proposal.word], **proposal._asdict())
            for rank, proposal in enumerate(proposals, start=1)
        )
        enter_accepted(record)
        result.update(
            run=record.pk,
            summary=f"Proposed {counted(len(proposals), 'noun' if parameters['pos'] == ['noun'] else 'word')}.",
            warnings=list(_warnings(record, run.params["idle_guards"])),
            page=["bootstrap-run", record.pk],
        )


def _verdicts(project: Project, source: str) -> dict[Word, str]:
    if source in (CURRENT, NONE):
        return dict(sorted(settled_words(project).items())) if source == CURRENT else {}
    if not (earlier := project.bootstrap_runs.filter(pk=int(source)).first()):
        raise Refusal(f"Run {source}, whose verdicts were to be used, has been deleted.")
    return {(word, pos): verdict for word, pos, verdict in earlier.verdicts}


def _warnings(record: BootstrapRun, idle_guards: list[str]) -> Iterator[str]:
    if record.missing_seeds:
        yield f"No pattern extracts these seeds: {listed(record.missing_seeds, 20)}."
    if not record.statistics["candidates"] and (lowest := record.parameters.get("min_score")):
        yield f"No pattern with a noun to offer has an RlogF of {lowest}. Give more seeds, or a lower score to reach."
    elif record.statistics["candidates"] < record.parameters["words"]:
        kind = "nouns" if record.parameters["pos"] == ["noun"] else "words"
        yield f"The corpus ran out of {kind} to propose. More text would give more."
    if record.labels_seen:
        yield (
            f"Some seeds were suggested by the labels of {counted(len(record.labels_seen), 'text')}, "
            "so those texts cannot give a fair score for these words."
        )
    for name in idle_guards:
        yield f"“{GUARDS[name].label}” does not apply to {METHODS[record.method].title}, and was not used."
