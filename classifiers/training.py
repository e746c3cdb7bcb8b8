"""The job that trains a model and scores it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.db.models import QuerySet

from classifiers import scoring
from classifiers.algorithms.sentences.bayes import chosen_sets
from classifiers.algorithms.sentences.features import FEATURE_SETS
from classifiers.all_words import train_all_words
from classifiers.cases import store_cases
from classifiers.finetuning import finetuning_params, train_finetuned
from classifiers.fitting import train_learner, train_senses
from classifiers.texts import labelled_texts
from classifiers.versions import (
    DEFAULT,
    FINETUNED,
    METHODS,
    PAPER,
    RULES,
    check_task,
    means_starter,
    store_version,
    version_named,
)
from corpora.models import Document
from corpora.records import SENSE, SENTENCE
from corpora.reference import Reference
from corpora.selection import Selection
from lexicon.lexicons import lexicons_named
from subjsite.accounts.models import Project
from subjsite.accounts.projects import clean_name
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run

HELD_OUT = ("dev", "test")
MAX_FEATURES = 60
FEATURES_HELP = f"the feature sets of the sentence method paper: {', '.join(FEATURE_SETS)}; default: all"


def training_order(
    project: Project,
    *,
    name: str,
    task: str,
    method: str = DEFAULT,
    lexicons: Sequence[str] = (),
    swsd: str = "",
    features: Sequence[str] = (),
    seed: int = 0,
    encoder: str | Path = "",
    epochs: int | None = None,
    no_holdout: bool = False,
    weights_from: str = "",
    **choice: Any,
) -> Order:
    """`choice` is what `Selection.named` takes."""
    if "@" in (name := clean_name(name)):
        raise Refusal("A model's name cannot hold @, which marks its versions.", field="name")
    if task not in METHODS:
        raise Refusal(f"There is no task “{task}”. Choose from: {', '.join(METHODS)}.", field="task")
    method = FINETUNED if weights_from and method == DEFAULT else method
    if method not in (methods := [DEFAULT, *METHODS[task]]):
        raise Refusal(f"The {task} task has no method “{method}”. Choose from: {', '.join(methods)}.", field="method")
    check_seed(seed)
    check_task(project, name, task)
    selection = training_selection(project, **choice)
    params = {"name": name, "task": task, "method": method, "seed": seed, "selection": selection.to_data()}
    if features := [each.strip() for each in features if each.strip()]:
        if task != SENTENCE or method not in (DEFAULT, PAPER):
            raise Refusal("Only the method paper for sentences has feature sets to choose from.", field="features")
        params |= {"method": PAPER, "options": {"features": chosen_sets(features)}}
    if method == FINETUNED:
        params |= finetuning_params(project, task, encoder, epochs, no_holdout, weights_from)
    elif encoder or epochs is not None or no_holdout or weights_from:
        raise Refusal(
            "Only the method finetuned takes an encoder, epochs, no holdout or shared weights.", field="method"
        )
    if task != SENSE:
        params["lexicons"] = [lexicon.name for lexicon in lexicons_named(project, lexicons)]
    if swsd:
        senses = None if means_starter(project, swsd) else version_named(project, swsd, field="swsd")
        if task == SENSE:
            raise Refusal("A sense model takes no SWSD model: it is one.", field="swsd")
        if senses and senses.task != SENSE:
            raise Refusal(f"{senses} is a {senses.task} model. An SWSD model must have the task sense.", field="swsd")
        params["swsd"] = str(senses or swsd)
    return Order(train, f"Train the {task} model “{name}”", params)


def training_selection(project: Project, **choice: Any) -> Selection:
    selection = Selection.named(project, **choice)
    if selection.split in HELD_OUT:
        raise Refusal("Training leaves out the dev and test splits. Evaluate on them instead.", field="split")
    return selection


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**31:
        raise Refusal(f"The seed must be from 0 to {2**31 - 1}.", field="seed")


def without_held_out(selection: Selection, reference: Reference) -> QuerySet[Document]:
    """Without the dev and test splits, unless the selection names its split."""
    documents = selection.documents()
    if selection.split:
        return documents
    reference.left_out["documents in the dev and test splits"] = documents.filter(split__in=HELD_OUT).count()
    return documents.exclude(split__in=HELD_OUT)


@job_kind("train")
def train(run: Run) -> None:
    params, selection = run.params, Selection(**run.params["selection"])
    reference = Reference(selection.corpora)
    documents = without_held_out(selection, reference)
    task, method, chosen = params["task"], params["method"], ""
    if method == DEFAULT:
        method = next(iter(METHODS[task]))
        if task == SENTENCE and not any(labelled_texts(run, Reference(selection.corpora), documents, task, until=0.5)):
            method, chosen = RULES, ", because no sentence has a label to learn from"
    if task == SENSE:
        trained = (train_senses if method == PAPER else train_all_words)(run, reference, documents)
    elif method == FINETUNED:
        trained = train_finetuned(run, reference, documents)
    else:
        trained = train_learner(run, reference, documents, method)
    notes, scores = trained.notes + scoring.left_out_notes(reference), trained.scored.scores
    with run.finishing() as result:
        version = store_version(
            run.job.project,
            trained.predictor,
            trained.seen,
            **{key: params[key] for key in ("name", "task", "seed")},
            method=method,
            data=str(selection),
            parameters=trained.parameters,
            features=[feature._asdict() for feature in trained.features[:MAX_FEATURES]],
            scores=scores,
            cases=store_cases(trained.scored.cases),
            notes=notes,
            network=trained.network,
        )
        summary = f"Trained {version} by the method {method}{chosen}. {scoring.score_line(scores) if scores else ''}"
        result.update(model=version.pk, name=version.name, version=version.version, method=method, scores=scores)
        result.update(summary=summary.strip(), warnings=notes, page=["model", version.pk])
