"""The job that bootstraps subjective nouns from a few seeds."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from django.db.models import Count, Sum

from corpora.analysis import ensure_analysed
from corpora.selection import Selection
from lexicon.bootstrapping.methods import DEFAULT_METHOD, METHODS, Inputs
from lexicon.bootstrapping.tables import pattern_tables
from lexicon.models import BootstrapRun, Candidate
from subjsite.accounts.models import Project
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import counted, listed

# Riloff, Wiebe and Wilson (2003), Table 3.
PAPER_SEEDS = (
    *("cowardice", "crap", "delight", "disdain", "dismay", "embarrassment", "fool", "gloom", "grievance", "happiness"),
    *("hatred", "hell", "hypocrisy", "love", "nonsense", "outrage", "sigh", "slander", "twit", "virtue"),
)
WORDS, MIN_PATTERNS, MAX_NOUNS = 500, 3, 20
MAX_WORDS, MAX_SEEDS = 10_000, 10_000


def seeds_in(typed: str) -> list[str]:
    """Seeds as people type them: apart by commas, semicolons or white space."""
    return typed.replace(",", " ").replace(";", " ").split()


def bootstrap_order(
    project: Project,
    *,
    method: str = DEFAULT_METHOD,
    seeds: Sequence[str] = (),
    words: int = WORDS,
    pos: Sequence[str] = ("noun",),
    min_patterns: int = MIN_PATTERNS,
    max_nouns: int = MAX_NOUNS,
    **choice: Any,
) -> Order:
    """`choice` is what `Selection.named` takes. Without seeds, the 2003 paper's are used."""
    if method not in METHODS:
        raise Refusal(f"There is no method “{method}”. Choose from: {', '.join(METHODS)}.", field="method")
    if not 1 <= words <= MAX_WORDS:
        raise Refusal(f"The number of words must be from 1 to {MAX_WORDS:,}.", field="words")
    if len(seeds) > MAX_SEEDS:
        raise Refusal(f"There can be {MAX_SEEDS:,} seeds at most.", field="seeds")
    if min_patterns < 1 or max_nouns < 0:
        raise Refusal("A noun needs at least 1 pattern, and a pattern's limit of nouns is 0 (none) or more.")
    selection = Selection.named(project, **choice)
    seeds = sorted({seed.strip().lower() for seed in seeds or PAPER_SEEDS})
    parameters = {
        "seeds": seeds,
        "words": words,
        "pos": list(pos),
        "min_patterns": min_patterns,
        "max_nouns": max_nouns,
    }
    params = {"method": method, "selection": selection.to_data(), "parameters": parameters}
    return Order(bootstrap, f"Bootstrap nouns from {selection}", params)


@job_kind("bootstrap")
def bootstrap(run: Run) -> None:
    selection, parameters = Selection(**run.params["selection"]), run.params["parameters"]
    ensure_analysed(run, selection.documents(), until=0.7)
    tables = pattern_tables(run, selection, {"noun", *parameters["pos"]}, until=0.8)
    table = tables["noun"]
    statistics = selection.documents().aggregate(documents=Count("pk"), tokens=Sum("analysis__tokens"))
    seeds = set(parameters["seeds"])
    missing = sorted(seeds - set(table.words))
    if len(missing) == len(seeds):
        raise Refusal(
            f"No pattern in {selection} extracts any of the seeds ({listed(missing)}). "
            "Give nouns that the corpus uses, in the singular, or add more text."
        )
    run.log(f"{counted(len(table.patterns), 'pattern')} extract {counted(len(table.words), 'noun')}.")
    proposals = []
    for proposal in islice(
        METHODS[run.params["method"]].propose(Inputs(run, tables, {}, parameters)), parameters["words"]
    ):
        proposals.append(proposal)
        run.progress(0.9 + 0.1 * len(proposals) / parameters["words"], f"Round {proposal.round}")

    statistics |= {"patterns": len(table.patterns), "nouns": len(table.words), "candidates": len(proposals)}
    warnings = [f"No pattern extracts these seeds: {listed(missing, 20)}."] if missing else []
    if len(proposals) < parameters["words"]:
        warnings.append(
            "The corpus ran out of nouns that enough patterns link to the seeds. More text would give more."
        )
    with run.finishing() as result:
        record = BootstrapRun.objects.create(
            project=run.job.project,
            method=run.params["method"],
            data=str(selection),
            parameters=parameters | {"selection": selection.to_data()},
            missing_seeds=missing,
            statistics=statistics,
        )
        Candidate.objects.bulk_create(
            Candidate(run=record, rank=rank, uses=tables[proposal.pos].uses[proposal.word], **proposal._asdict())
            for rank, proposal in enumerate(proposals, start=1)
        )
        summary = f"Proposed {counted(len(proposals), 'noun')}."
        result.update(run=record.pk, summary=summary, warnings=warnings, page=["bootstrap-run", record.pk])
