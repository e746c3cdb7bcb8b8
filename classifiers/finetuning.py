"""Training by the method finetuned: its options, fine-tuning an encoder, and giving another task its weights."""

import tempfile
import uuid
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.files import File
from django.db.models import QuerySet

from classifiers import scoring
from classifiers.algorithms.finetuned import encoders
from classifiers.algorithms.finetuned.learners import FEWEST_EPOCHS, FINETUNED_LEARNERS, MOST_EPOCHS, FineTuned, Recipe
from classifiers.algorithms.learning import Sheet, folds_of, outcomes_of
from classifiers.fitting import Trained, check_enough
from classifiers.leakage import SEEDED, texts_behind
from classifiers.models import ModelVersion
from classifiers.texts import labelled_texts, resources_of, texts_of
from classifiers.versions import FINETUNED, load, version_named
from corpora.models import Document
from corpora.records import SENTENCE
from corpora.reference import Reference
from lexicon.lexicons import lexicons_named
from subjsite.accounts.models import Project
from subjsite.errors import Refusal
from subjsite.jobs.running import Run
from subjsite.wording import listed

MAX_EPOCHS, FOLDS = 100, 5
EPOCHS = f"{FEWEST_EPOCHS}, or up to {MOST_EPOCHS} for a small corpus"
NEEDED = ("torch", "transformers", "onnxscript")
INSTALL = (
    "If pip installed Subjsite, install it again with the extra `finetuned`. "
    "Else run this in its folder: .venv/bin/pip install -r requirements-finetuned.txt"
)
HELP = {
    "encoder": f"the model on Hugging Face that the method finetuned starts from; default: {encoders.DEFAULT_ENCODER}",
    "epochs": f"how often the method finetuned reads the documents; default: {EPOCHS}",
    "no_holdout": "fine-tune on all the documents, which leaves none to score the model on",
    "weights_from": "a fine-tuned model of any task, whose weights the new one shares without training",
}


def finetuning_params(
    project: Project, task: str, encoder: str | Path, epochs: int | None, no_holdout: bool, weights_from: str
) -> dict[str, Any]:
    """Only a `Path` is a folder, so that no text from a page or from REST can name one."""
    if weights_from:
        if encoder or epochs is not None or no_holdout:
            raise Refusal("Shared weights are not trained again, so they take no encoder, epochs or holdout.")
        source = version_named(project, weights_from, field="weights_from")
        if source.method != FINETUNED:
            raise Refusal(f"{source} is not fine-tuned: its method is {source.method}.", field="weights_from")
        if task not in (tasks := source.parameters["tasks"]):
            raise Refusal(
                f"{source} had no labels for the task {task}, only for {listed(tasks)}.", field="weights_from"
            )
        return {"model": source.pk}
    if epochs is not None and not 1 <= epochs <= MAX_EPOCHS:
        raise Refusal(f"The number of epochs must be from 1 to {MAX_EPOCHS}.", field="epochs")
    params = {"epochs": epochs, "holdout": not no_holdout}
    if isinstance(encoder, Path):
        encoders.check_folder(encoder)
        return params | {"encoder": encoder.resolve().name, "folder": str(encoder.resolve())}
    encoders.check_name(name := encoder.strip() or encoders.DEFAULT_ENCODER)
    return params | {"encoder": name}


def train_finetuned(run: Run, reference: Reference, documents: QuerySet[Document]) -> Trained:
    params = run.params
    resources = resources_of(lexicons := lexicons_named(run.job.project, params["lexicons"]))
    learner = FINETUNED_LEARNERS[params["task"]](resources, seed=params["seed"])
    notes = [f"It does not use {params['swsd']}: the encoder reads each word in context."] if "swsd" in params else []
    parameters = {"lexicons": params["lexicons"], "clues": len(resources.clues)}
    trained = Trained(learner, texts_behind(lexicons), scoring.Scored(None, []), parameters, [], notes)
    trained = (_shared if "model" in params else _tuned)(run, reference, documents, learner, trained)
    if trained.scored.scores:
        notes.append("Its scores are on documents that were held out of the fine-tuning.")
    else:
        notes.append("It has no scores, as no labelled document was held out. Evaluate it on a dev or test split.")
    return trained


def _shared(run: Run, reference: Reference, documents: QuerySet[Document], learner: FineTuned, new: Trained) -> Trained:
    source = ModelVersion.objects.get(pk=run.params["model"])
    other, seen = load(source)
    assert isinstance(other, FineTuned)
    learner.network, seen = other.network, seen | new.seen
    texts = scoring.unseen(labelled_texts(run, reference, documents, learner.task, until=0.95), seen, reference)
    scored = scoring.scored_outcomes(learner, outcomes_of(learner, map(learner.sheet, texts)))
    parameters = source.parameters | new.parameters | {"weights_from": str(source)}
    return new._replace(seen=seen, scored=scored, parameters=parameters, network=str(source.network.name))


def _tuned(run: Run, reference: Reference, documents: QuerySet[Document], learner: FineTuned, new: Trained) -> Trained:
    params = run.params
    if not all(map(find_spec, NEEDED)):
        raise Refusal(f"Fine-tuning needs PyTorch, which is not installed on the machine that runs the jobs. {INSTALL}")
    sheets = _labelled_sheets(run, reference, documents, learner, new.seen)
    check_enough(sheets, learner.task, reference)
    folds = folds_of(sheets, FOLDS, seed=learner.seed) if params["holdout"] else []
    training, held = folds[0] if folds else (sheets, [])
    run.progress(0.05, f"Reading {params['encoder']}")
    folder = Path(params["folder"]) if "folder" in params else encoders.fetched(params["encoder"])
    learner.recipe = Recipe(folder, params["epochs"], lambda done, doing: run.progress(0.05 + 0.88 * done, doing))
    learner.fit(training)
    for done, sheet in enumerate(held):
        run.progress(0.93 + 0.06 * done / len(held), "Scoring the held-out documents")
        learner.network.remember(sheet.text.parse)
    parameters = new.parameters | {"encoder": params["encoder"], "epochs": learner.recipe.epochs}
    parameters["documents"] = len(training)
    parameters["tasks"] = [task for task, own in FINETUNED_LEARNERS.items() if own.head in learner.network.examples]
    learner.network.write(file := tempfile.TemporaryFile())  # noqa: SIM115 (it is stored when the job finishes)
    return new._replace(
        seen=new.seen | {sheet.text.key for sheet in training},
        scored=scoring.scored_outcomes(learner, outcomes_of(learner, held)),
        parameters=parameters,
        network=File(file, f"{uuid.uuid4().hex}.zip"),
    )


def _labelled_sheets(
    run: Run, reference: Reference, documents: QuerySet[Document], learner: FineTuned, seeded: frozenset[str]
) -> Sequence[Sheet]:
    """Of the texts that have labels for any task. Finished expressions give sentence labels, so it asks for those."""
    sheets = []
    for text in texts_of(run, reference, reference.labelled(documents, SENTENCE), until=0.05):
        if any(text.sentence_labels or ()) or text.expressions is not None:
            sheets.append(sheet := learner.sheet(text))
            if text.key in seeded:
                text.scored = False
                reference.left_out[f"from the scores only, {SEEDED}"] += any(sheet.truths)
    return sheets
