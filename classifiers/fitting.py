"""Fitting a model to some documents, and scoring it on those that it was not fitted to."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.files import File
from django.db.models import QuerySet

from classifiers import scoring
from classifiers.algorithms import swsd
from classifiers.algorithms.learning import Feature, Learner, Sheet, cross_validate, outcomes_of
from classifiers.algorithms.sense_wording import in_words
from classifiers.algorithms.spans.learner import MARKED
from classifiers.algorithms.tasks import SPANS, Text
from classifiers.leakage import SEEDED, texts_behind
from classifiers.scoring import Scored
from classifiers.sense_examples import sense_examples
from classifiers.texts import labelled_texts, resources_of, texts_of
from classifiers.versions import Predictor, learner_class, load_named
from corpora.models import Document
from corpora.records import OBJECTIVE, SENTENCE, SUBJECTIVE
from corpora.reference import Reference
from lexicon.lexicons import lexicons_named
from lexicon.senses.collapsing import UNAMBIGUOUS
from subjsite.errors import Refusal
from subjsite.jobs.running import Run
from subjsite.wording import listed

MIN_CASES = 10
NO_LABELS = "It has no scores: the corpus has no labelled sentences to test it on."
SENSE_ADVICE = "SWSD needs annotations of the type sense, with a subjectivity or with a key that is labelled S or O."
TAGGED = "documents whose text its SWSD model saw in training"


class Trained(NamedTuple):
    predictor: Predictor
    seen: frozenset[str]
    scored: Scored
    parameters: dict[str, Any]
    features: list[Feature]
    notes: list[str]
    network: File | str = ""  # a fine-tuned encoder, or the name of a stored one


def train_senses(run: Run, reference: Reference, documents: QuerySet[Document]) -> Trained:
    examples = sense_examples(run, reference, documents)
    if not (by_word := swsd.ambiguous_words(examples)):
        labelled = examples or reference.left_out[UNAMBIGUOUS]
        cause = (
            "No word has both subjective and objective tags" if labelled else "There are no sense tags to learn from"
        )
        raise Refusal(" ".join([f"{cause}. {SENSE_ADVICE}", *scoring.left_out_notes(reference)]))
    model, outcomes, unscored = swsd.SenseModel({}), [], []
    for done, (word, own) in enumerate(by_word.items()):
        run.progress(0.7 + 0.3 * done / len(by_word), f"Training on “{word}”")
        model.words[word] = swsd.WordModel.train(own)
        outcomes += (folded := list(swsd.cross_validate(own, seed=run.params["seed"])))
        unscored += [] if folded else [word]
    used = [example for own in by_word.values() for example in own]
    notes = swsd.origin_notes(used)
    if one_label := sorted({example.use.word for example in examples} - {example.use.word for example in used}):
        notes.append(f"Left out, words whose tags all have one label: {listed(one_label, 20)}.")
    if unscored:
        notes.append(f"Trained but not scored, because their tags are all in one document: {listed(unscored, 20)}.")
    parameters, seen = {"words": len(by_word), "examples": len(used)}, frozenset(e.document for e in used)
    return Trained(model, seen, scoring.scored_senses(outcomes), parameters, _telling_senses(model), notes)


def _telling_senses(model: swsd.SenseModel) -> list[Feature]:
    weights = ((word, *pair) for word, own in model.words.items() for pair in own.weights.items())
    return [
        Feature(f"{word}: {in_words(name)}", SUBJECTIVE if weight > 0 else OBJECTIVE, abs(weight))
        for word, name, weight in sorted(weights, key=lambda row: -abs(row[2]))
    ]


def train_learner(run: Run, reference: Reference, documents: QuerySet[Document], method: str) -> Trained:
    """The texts behind its sense model and its lexicons count as seen. They are learned from, but never scored."""
    project, task, names, name = run.job.project, run.params["task"], run.params["lexicons"], run.params.get("swsd")
    senses, tagged = load_named(project, name) if name else (None, frozenset[str]())
    assert not isinstance(senses, Learner)
    resources = resources_of(lexicons := lexicons_named(project, names), senses)
    if not resources.clues:
        raise Refusal(f"There are no strong or weak clues in {listed(names)}.")
    seeded, options = texts_behind(lexicons), run.params.get("options", {})
    learner = learner_class(task, method)(resources, seed=run.params["seed"], **options)
    parameters = {"lexicons": names, "clues": len(resources.clues), "swsd": name, **options}

    def sheet_of(text: Text) -> Sheet:
        return kept_from_scores(learner.sheet(text), tagged, seeded, reference)

    if learner.learns and not learner.needs_labels:
        sheets = map(sheet_of, texts_of(run, reference, documents, until=0.5))
    else:
        sheets = map(sheet_of, labelled_texts(run, reference, documents, task, until=0.5 if learner.learns else 0.95))
    trained = Trained(learner, tagged | seeded, Scored(None, []), parameters, [], [])
    if learner.learns:
        return _fitted(run, reference, learner, list(sheets), trained)
    scored = scoring.scored_outcomes(learner, outcomes_of(learner, (s for s in sheets if s.text.scored)))
    return trained._replace(scored=scored, notes=[] if scored.scores else [NO_LABELS])


def kept_from_scores(sheet: Sheet, tagged: frozenset[str], seeded: frozenset[str], reference: Reference) -> Sheet:
    """Marks the sheet as not to be scored, if its text shaped the sense model or the lexicon."""
    if reason := TAGGED if sheet.text.key in tagged else SEEDED if sheet.text.key in seeded else "":
        sheet.text.scored = False
        reference.left_out[f"from the scores only, {reason}"] += any(sheet.truths)
    return sheet


def _fitted(run: Run, reference: Reference, learner: Learner, sheets: Sequence[Sheet], before: Trained) -> Trained:
    """One that reads no labels still adapts to its texts, so it too is scored only on texts that it was not given."""
    if learner.needs_labels:
        check_enough(sheets, learner.task, reference)
    scored, notes = _cross_validated(run, learner, sheets)
    run.progress(0.95, "Training on all the documents")
    learner.fit(sheets)
    examples = sum(bool(truth) or not learner.needs_labels for sheet in sheets for truth in sheet.truths)
    parameters = before.parameters | {"documents": len(sheets), "examples": examples}
    seen = before.seen | {sheet.text.key for sheet in sheets}
    return Trained(learner, seen, scored, parameters, learner.telling_features(), learner.notes() + notes)


def check_enough(sheets: Sequence[Sheet], task: str, reference: Reference) -> None:
    counts = Counter(truth for sheet in sheets for truth in sheet.truths if truth)
    if task == SPANS:
        return _check_marked(counts[MARKED], reference)
    if counts.total() >= MIN_CASES and len(counts) > 1:
        return
    cases = "labelled sentences" if task == SENTENCE else "labelled uses of clues"
    if counts.total() < MIN_CASES:
        cause = f"Training needs at least {MIN_CASES} {cases}, and found {counts.total()}."
    else:
        cause = f"All {counts.total():,} {cases} are {next(iter(counts))}, so there is no difference to learn."
    advice = (
        "Label more sentences, or choose the method rules or selftrained, which need no labels."
        if task == SENTENCE
        else "Mark subjective expressions in more documents, and finish them: clue uses take their labels from those."
    )
    raise Refusal(" ".join([cause, advice, *scoring.left_out_notes(reference)]))


def _check_marked(sentences: int, reference: Reference) -> None:
    if sentences < MIN_CASES:
        cause = f"Training needs at least {MIN_CASES} sentences with an expression, and found {sentences}."
        advice = "Mark direct subjectives or expressive elements in more documents, and finish them."
        raise Refusal(" ".join([cause, advice, *scoring.left_out_notes(reference)]))


def _cross_validated(run: Run, learner: Learner, sheets: Sequence[Sheet]) -> tuple[Scored, list[str]]:
    if not any(any(sheet.truths) for sheet in sheets):
        return Scored(None, []), [NO_LABELS]
    try:
        outcomes = cross_validate(learner, sheets, progress=lambda done: run.progress(0.5 + 0.45 * done, "Scoring"))
    except Refusal as refusal:
        return Scored(None, []), [f"It has no scores: with a fold held out, too little is left. {refusal}"]
    if not (scored := scoring.scored_outcomes(learner, outcomes)).scores:
        return scored, ["It has no scores: those need a labelled document to hold out, and another to learn from."]
    scored.scores["folds"] = len({outcome.fold for outcome in outcomes})
    return scored, []
