"""Fitting a model to some documents, and scoring it on those that it was not fitted to."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from classifiers import scoring
from classifiers.algorithms import swsd
from classifiers.algorithms.learning import Feature, Learner, Sheet, cross_validate, outcomes_of
from classifiers.scoring import Scored
from classifiers.texts import labelled_texts, resources_of, texts_of
from classifiers.versions import Predictor, learner_class, load, version_named
from corpora.models import Document
from corpora.records import SENTENCE
from corpora.reference import Reference
from lexicon.lexicons import lexicons_named
from lexicon.senses.collapsing import UNAMBIGUOUS
from subjsite.errors import Refusal
from subjsite.jobs.running import Run
from subjsite.wording import counted, listed

MIN_CASES = 10


class Trained(NamedTuple):
    predictor: Predictor
    seen: frozenset[str]
    scored: Scored
    parameters: dict[str, Any]
    features: list[Feature]
    notes: list[str]


def train_senses(run: Run, reference: Reference, documents: QuerySet[Document]) -> Trained:
    examples = scoring.sense_examples(run, reference, documents)
    if not (by_word := swsd.ambiguous_words(examples)):
        labelled = examples or reference.left_out[UNAMBIGUOUS]
        cause = (
            "No word has both subjective and objective tags" if labelled else "There are no sense tags to learn from"
        )
        advice = "SWSD needs annotations of the type sense, with a subjectivity or with a key that is labelled S or O."
        raise Refusal(" ".join([f"{cause}. {advice}", *scoring.left_out_notes(reference)]))
    model, outcomes, unscored = swsd.SenseModel({}), [], []
    for done, (word, own) in enumerate(by_word.items()):
        run.progress(0.7 + 0.3 * done / len(by_word), f"Training on “{word}”")
        model.words[word] = swsd.WordModel.train(own)
        outcomes += (folded := list(swsd.cross_validate(own, seed=run.params["seed"])))
        unscored += [] if folded else [word]
    used = [example for own in by_word.values() for example in own]
    notes = scoring.origin_notes(used)
    if one_label := sorted({example.use.word for example in examples} - by_word.keys()):
        notes.append(f"Left out, words whose tags all have one label: {listed(one_label, 20)}.")
    if unscored:
        notes.append(f"Trained but not scored, because their tags are all in one document: {listed(unscored, 20)}.")
    parameters, seen = {"words": len(by_word), "examples": len(used)}, frozenset(e.document for e in used)
    return Trained(model, seen, scoring.scored_senses(outcomes), parameters, [], notes)


def train_learner(run: Run, reference: Reference, documents: QuerySet[Document], method: str) -> Trained:
    """Texts that its sense model learned from are learned from here too, but never scored."""
    project, task, names = run.job.project, run.params["task"], run.params["lexicons"]
    senses, seen = None, frozenset[str]()
    if name := run.params.get("swsd"):
        senses, seen = load(version_named(project, name))
    assert not isinstance(senses, Learner)
    resources = resources_of(lexicons_named(project, names), senses)
    if not resources.clues:
        raise Refusal(f"There are no strong or weak clues in {listed(names)}.")
    learner = learner_class(task, method)(resources, seed=run.params["seed"])
    parameters = {"lexicons": names, "clues": len(resources.clues), "swsd": name}
    if not learner.learns:
        texts = scoring.unseen(labelled_texts(run, reference, documents, task, until=0.95), seen, reference)
        scored = scoring.scored_outcomes(learner, outcomes_of(learner, map(learner.sheet, texts)))
        return Trained(learner, seen, scored, parameters, [], [] if scored.scores else [NO_LABELS])
    if learner.needs_labels:
        texts = labelled_texts(run, reference, documents, task, until=0.5)
    else:
        texts = texts_of(run, reference, documents, until=0.5)
    sheets = [learner.sheet(text) for text in texts]
    if learner.needs_labels:
        _check_enough(sheets, task, reference)
    for sheet in sheets:
        sheet.text.scored = sheet.text.key not in seen
        reference.left_out[NOT_SCORED] += not sheet.text.scored and any(sheet.truths)
    scored, notes = _cross_validated(run, learner, sheets)
    run.progress(0.95, "Training on all the documents")
    learner.fit(sheets)
    examples = sum(bool(truth) or not learner.needs_labels for sheet in sheets for truth in sheet.truths)
    parameters |= {"documents": len(sheets), "examples": examples}
    seen |= {sheet.text.key for sheet in sheets}
    return Trained(learner, seen, scored, parameters, learner.telling_features(), notes)


NO_LABELS = "It has no scores: the corpus has no labelled sentences to test it on."
NOT_SCORED = "from the scores only, documents whose text its SWSD model saw in training"


def _check_enough(sheets: Sequence[Sheet], task: str, reference: Reference) -> None:
    counts = Counter(truth for sheet in sheets for truth in sheet.truths if truth)
    if counts.total() >= MIN_CASES and len(counts) > 1:
        return
    case = "labelled sentence" if task == SENTENCE else "labelled use of a clue"
    cases = "labelled sentences" if task == SENTENCE else "labelled uses of clues"
    if counts.total() < MIN_CASES:
        cause = f"Training needs at least {MIN_CASES} {cases}, and found {counted(counts.total(), case, cases)}."
    else:
        cause = f"All {counts.total():,} {cases} are {next(iter(counts))}, so there is no difference to learn."
    advice = (
        "Label more sentences, or choose the method rules or selftrained, which need no labels."
        if task == SENTENCE
        else "Mark subjective expressions in more documents, and finish them: clue uses take their labels from those."
    )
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
