"""The job that runs a paper's experiment on a project's data, and stores its tables."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import Any, NamedTuple

from classifiers import scoring
from classifiers.algorithms.sentences.bayes import chosen_sets
from classifiers.algorithms.sentences.features import FEATURE_SETS
from classifiers.algorithms.swsd import Example, origin_notes
from classifiers.algorithms.tasks import Text
from classifiers.experiments.inputs import Inputs
from classifiers.leakage import SEEDED, texts_behind
from classifiers.sense_examples import sense_examples
from classifiers.texts import labelled_texts, resources_of
from classifiers.training import check_seed, without_held_out
from corpora.analysis import ensure_analysed
from corpora.records import SENTENCE
from corpora.reference import Reference
from corpora.selection import Selection
from lexicon.lexicons import lexicons_named
from lexicon.models import Lexicon
from subjsite.accounts.models import Project
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import counted, listed

MAX_FOLDS = 100


class Paper(NamedTuple):
    title: str
    features: Sequence[str] = ()
    reads_senses: bool = False


# Each has a module of its name in this package, with `tables(inputs)`, which is loaded only when it runs.
PAPERS = {
    "riloff2003": Paper("Subjective sentences (Riloff, Wiebe and Wilson 2003)", features=list(FEATURE_SETS)),
    "akkaya2009": Paper("Senses and clues (Akkaya, Wiebe and Mihalcea 2009)", reads_senses=True),
}


def experiment_order(
    project: Project,
    *,
    name: str,
    lexicons: Sequence[str] = (),
    sense_corpora: Sequence[str] = (),
    scored_subsets: Sequence[str] = (),
    features: Sequence[str] = (),
    folds: int | None = None,
    seed: int = 0,
    **choice: Any,
) -> Order:
    """`choice` is what `Selection.named` takes."""
    if not (paper := PAPERS.get(name)):
        raise Refusal(f"There is no experiment “{name}”. Choose from: {listed(PAPERS)}.", field="name")
    if folds is not None and not 2 <= folds <= MAX_FOLDS:
        raise Refusal(f"There must be from 2 to {MAX_FOLDS} folds.", field="folds")
    if sense_corpora and not paper.reads_senses:
        raise Refusal(f"{name} reads no sense tags, so it takes no sense corpus.", field="sense_corpora")
    if features and not paper.features:
        raise Refusal(f"{name} has no feature sets to choose from.", field="features")
    check_seed(seed)
    selection = Selection.named(project, **choice)
    _selection(project, "scored_subsets", **choice | {"subsets": scored_subsets})
    senses = _selection(project, "sense_corpora", corpora=sense_corpora) if sense_corpora else selection
    params = {
        "name": name,
        "seed": seed,
        "selection": selection.to_data(),
        "senses": senses.to_data(),
        "lexicons": [lexicon.name for lexicon in lexicons_named(project, lexicons)],
        "scored_subsets": list(scored_subsets),
        "features": chosen_sets(features) if features else [],
        "folds": folds,
    }
    return Order(experiment, f"Run {name} on {selection}", params)


def _selection(project: Project, field: str, **choice: Any) -> Selection:
    try:
        return Selection.named(project, **choice)
    except Refusal as refusal:
        raise Refusal(str(refusal), field=field) from None


@job_kind("experiment")
def experiment(run: Run) -> None:
    params, selection = run.params, Selection(**run.params["selection"])
    paper, lexicons = PAPERS[params["name"]], lexicons_named(run.job.project, params["lexicons"])
    reference = Reference(selection.corpora)
    documents = without_held_out(selection, reference)
    # A step runs once, so under the usual name this one would keep the sense corpora from having theirs.
    ensure_analysed(run, reference.labelled(documents, SENTENCE), until=0.3, step="Analysing the labelled text")
    examples, sense_notes = _senses(run) if paper.reads_senses else ([], [])
    texts = list(labelled_texts(run, reference, documents, SENTENCE, until=0.35))
    reference.left_out["documents without labels"] = documents.count() - len(texts)
    notes = [
        *_keep_from_scores(texts, selection, params["scored_subsets"], lexicons),
        *scoring.left_out_notes(reference),
        *sense_notes,
    ]
    start = run.owned.values_list("progress", flat=True).get()

    def progress(done: float) -> None:
        run.progress(start + (1 - start) * done, "Training and scoring")

    resources = resources_of(lexicons)
    inputs = Inputs(texts, resources, examples, params["seed"], params["folds"], params["features"], progress)
    tables = list(import_module(f"classifiers.experiments.{params['name']}").tables(inputs))
    if not (made := sum(not table.missing for table in tables)):
        raise Refusal(" ".join(["No table can be made.", *dict.fromkeys(table.missing for table in tables), *notes]))
    parameters = {key: params[key] for key in ("lexicons", "scored_subsets", "features", "folds")} | {
        "clues": len(resources.clues),
        "documents": len(texts),
        "scored_documents": sum(text.scored for text in texts),
        "sense_data": str(Selection(**params["senses"])) if paper.reads_senses else "",
        "sense_tags": len(examples),
    }
    with run.finishing() as result:
        stored = run.job.project.experiments.create(
            name=params["name"],
            data=str(selection),
            parameters=parameters,
            seed=params["seed"],
            tables=[table.to_data() for table in tables],
            notes=notes,
        )
        summary = f"{stored} gave {counted(made, 'table')}."
        summary += f" {counted(len(tables) - made, 'other')} could not be made." * (made < len(tables))
        result.update(experiment=stored.pk, summary=summary, warnings=notes, page=["experiment", stored.pk])


def _senses(run: Run) -> tuple[list[Example], list[str]]:
    selection = Selection(**run.params["senses"])
    reference = Reference(selection.corpora)
    examples = sense_examples(run, reference, without_held_out(selection, reference))
    notes = [*origin_notes(examples), *scoring.left_out_notes(reference)]
    return examples, [f"Sense tags. {note}" for note in notes]


def _keep_from_scores(
    texts: list[Text], selection: Selection, scored_subsets: list[str], lexicons: list[Lexicon]
) -> list[str]:
    """Mark the texts that may be learned from but not scored, and return notes that say why."""
    scored = set(replace(selection, subsets=scored_subsets).documents().values_list("pk", flat=True))
    reasons = {
        f"documents outside {listed(scored_subsets)}": {text.key for text in texts if text.document not in scored},
        SEEDED: texts_behind(lexicons),
    }
    notes = []
    for reason, keys in reasons.items():
        if unscored := [text for text in texts if text.key in keys and text.scored]:
            notes.append(f"Learned from but not scored, {reason}: {len(unscored):,}.")
        for text in unscored:
            text.scored = False
    return notes
