"""The job that trains a model and scores it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from classifiers import scoring
from classifiers.algorithms.rules import RuleModel
from classifiers.algorithms.swsd import SenseModel, WordModel, ambiguous_words, cross_validate
from classifiers.versions import METHODS, Predictor, check_task, load, store_version, version_named
from corpora.models import Document
from corpora.records import SENSE
from corpora.reference import Reference
from corpora.selection import Selection
from lexicon.lexicons import clues_of, lexicons_named
from lexicon.senses.collapsing import UNAMBIGUOUS
from subjsite.accounts.models import Project
from subjsite.accounts.projects import clean_name
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import listed

HELD_OUT = ("dev", "test")


class Trained(NamedTuple):
    predictor: Predictor
    seen: frozenset[str]
    scores: dict[str, Any] | None
    parameters: dict[str, Any]
    notes: list[str]


def training_order(
    project: Project,
    *,
    name: str,
    task: str,
    method: str = "default",
    lexicons: Sequence[str] = (),
    swsd: str = "",
    seed: int = 0,
    **choice: Any,
) -> Order:
    """`choice` is what `Selection.named` takes."""
    if "@" in (name := clean_name(name)):
        raise Refusal("A model's name cannot hold @, which marks its versions.", field="name")
    if task not in METHODS:
        raise Refusal(f"There is no task “{task}”. Choose from: {', '.join(METHODS)}.", field="task")
    if (method := next(iter(METHODS[task])) if method == "default" else method) not in METHODS[task]:
        raise Refusal(
            f"The {task} task has no method “{method}”. Choose from: default, {', '.join(METHODS[task])}.",
            field="method",
        )
    if not 0 <= seed < 2**31:
        raise Refusal(f"The seed must be from 0 to {2**31 - 1}.", field="seed")
    check_task(project, name, task)
    selection = Selection.named(project, **choice)
    if selection.split in HELD_OUT:
        raise Refusal("Training leaves out the dev and test splits. Evaluate on them instead.", field="split")
    params = {"name": name, "task": task, "method": method, "seed": seed, "selection": selection.to_data()}
    if lexicons or task != SENSE:
        params["lexicons"] = [lexicon.name for lexicon in lexicons_named(project, lexicons)]
    if swsd:
        senses = version_named(project, swsd, field="swsd")
        if task == SENSE or senses.task != SENSE:
            raise Refusal("Only a sentence model takes an SWSD model, and that must have the task sense.", field="swsd")
        params["swsd"] = str(senses)
    return Order(train, f"Train the {task} model {name}", params)


@job_kind("train")
def train(run: Run) -> None:
    params, selection = run.params, Selection(**run.params["selection"])
    reference, documents = Reference(selection.corpora), selection.documents()
    reference.left_out["documents in the dev and test splits"] = documents.filter(split__in=HELD_OUT).count()
    learn = _train_senses if params["task"] == SENSE else _build_rules
    trained = learn(run, reference, documents.exclude(split__in=HELD_OUT))
    notes = trained.notes + scoring.left_out_notes(reference)
    with run.finishing() as result:
        version = store_version(
            run.job.project,
            trained.predictor,
            trained.seen,
            **{key: params[key] for key in ("name", "task", "method", "seed")},
            data=str(selection),
            parameters=trained.parameters,
            scores=trained.scores,
            notes=notes,
        )
        summary = f"Trained {version}. {scoring.score_line(trained.scores) if trained.scores else ''}".strip()
        result.update(model=version.pk, name=version.name, version=version.version, scores=trained.scores)
        result.update(summary=summary, warnings=notes, page=["model", version.pk])


def _train_senses(run: Run, reference: Reference, documents: QuerySet[Document]) -> Trained:
    examples = scoring.sense_examples(run, reference, documents)
    if not (by_word := ambiguous_words(examples)):
        labelled = examples or reference.left_out[UNAMBIGUOUS]
        cause = (
            "No word has both subjective and objective tags" if labelled else "There are no sense tags to learn from"
        )
        advice = "SWSD needs annotations of the type sense, with a subjectivity or with a key that is labelled S or O."
        raise Refusal(" ".join([f"{cause}. {advice}", *scoring.left_out_notes(reference)]))
    model, outcomes, unscored = SenseModel({}), [], []
    for done, (word, own) in enumerate(by_word.items()):
        run.progress(0.7 + 0.3 * done / len(by_word), f"Training on “{word}”")
        model.words[word] = WordModel.train(own)
        outcomes += (folded := list(cross_validate(own, seed=run.params["seed"])))
        unscored += [] if folded else [word]
    used = [example for own in by_word.values() for example in own]
    notes = scoring.origin_notes(used)
    if one_label := sorted({example.use.word for example in examples} - by_word.keys()):
        notes.append(f"Left out, words whose tags all have one label: {listed(one_label, 20)}.")
    if unscored:
        notes.append(f"Trained but not scored, because their tags are all in one document: {listed(unscored, 20)}.")
    parameters = {"words": len(by_word), "examples": len(used)}
    return Trained(model, frozenset(e.document for e in used), scoring.score_senses(outcomes), parameters, notes)


def _build_rules(run: Run, reference: Reference, documents: QuerySet[Document]) -> Trained:
    """The rules learn nothing, so any labelled sentence tests them, unless their SWSD model saw it."""
    project, names = run.job.project, run.params["lexicons"]
    if not (clues := clues_of(lexicons_named(project, names))):
        raise Refusal(f"There are no strong or weak clues in {listed(names)}.")
    senses, seen = None, frozenset[str]()
    if swsd := run.params.get("swsd"):
        senses, seen = load(version_named(project, swsd))
    assert not isinstance(senses, RuleModel)
    model = RuleModel(clues, senses)
    scores = scoring.score_sentences(run, reference, documents, model, seen)
    notes = [] if scores else ["It has no scores: the corpus has no labelled sentences to test it on."]
    return Trained(model, seen, scores, {"lexicons": names, "clues": len(clues), "swsd": swsd}, notes)
