"""Training SWSD for every word, and the starter model that a project has before it trains any."""

from django.db import transaction
from django.db.models import QuerySet

from classifiers import scoring
from classifiers.algorithms import swsd
from classifiers.algorithms.allwords.model import AllWords, document_folds
from classifiers.algorithms.allwords.starter import NOTE, starter
from classifiers.fitting import SENSE_ADVICE, Trained
from classifiers.models import ModelVersion
from classifiers.sense_examples import sense_examples
from classifiers.versions import ENCODER, STARTER, store_version
from corpora.models import Document
from corpora.records import SENSE
from corpora.reference import Reference
from subjsite.accounts.models import Project
from subjsite.errors import Refusal
from subjsite.jobs.running import Run

FROM_GLOSSES = "It starts from WordNet's glosses alone, because the starter model has seen some of these documents."
NO_SCORES = "It has no scores: those need a word with both subjective and objective tags, and two tagged documents."


def train_all_words(run: Run, reference: Reference, documents: QuerySet[Document]) -> Trained:
    """It learns from every tag, but is scored as the paper's method is: on the words that have both labels."""
    base, seen = starter()
    if not (examples := sense_examples(run, reference, documents, model=base)):
        cause = f"There are no sense tags to learn from. {SENSE_ADVICE} The model {STARTER} needs none."
        raise Refusal(" ".join([cause, *scoring.left_out_notes(reference)]))
    tagged, notes = frozenset(example.document for example in examples), swsd.origin_notes(examples)
    if tagged & seen:
        base, seen = AllWords(base.glossary), frozenset()
        notes.append(FROM_GLOSSES)
    scorable = {id(example) for own in swsd.ambiguous_words(examples).values() for example in own}
    outcomes: list[swsd.Outcome] = []
    for done, (training, test) in enumerate(document_folds(examples, seed=run.params["seed"]) if scorable else ()):
        run.progress(0.7 + 0.3 * done / swsd.FOLDS, "Scoring")
        model = base.taught(training)
        outcomes += (model.outcome(example) for example in test if id(example) in scorable)
    if not outcomes:
        notes.append(NO_SCORES)
    elif unscored := len(examples) - len(outcomes):
        notes.append(f"Learned from but not scored, tags of words that have one label only: {unscored:,}.")
    parameters = {"words": len(set(swsd.word_names(examples))), "examples": len(examples)}
    outcomes.sort(key=lambda outcome: outcome.example.place)
    return Trained(
        base.taught(examples), seen | tagged, scoring.scored_senses(outcomes), parameters, [], [*notes, NOTE]
    )


@transaction.atomic
def store_starter(project: Project) -> ModelVersion:
    """Layers and scores belong to a version, so a project gets its own copy when it first wants either."""
    model, seen = starter()
    known = {"task": SENSE, "method": ENCODER, "data": "WordNet and SemCor", "seed": 0, "notes": [NOTE]}
    return store_version(project, model, seen, name=STARTER, parameters={"words": len(model.glossary.words)}, **known)
