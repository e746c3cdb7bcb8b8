"""Table 2 of Akkaya, Wiebe and Mihalcea (2009): the rule-based sentence classifier with and without senses."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress

from classifiers.algorithms.learning import Answer, Outcome, Sheet, outcomes_of
from classifiers.algorithms.rules import RuleModel, evidence_of
from classifiers.algorithms.swsd import SenseModel
from classifiers.experiments import tabling
from classifiers.experiments.inputs import Inputs
from classifiers.experiments.sense_tables import NO_TAGS
from corpora.records import OBJECTIVE, SUBJECTIVE
from subjsite.tables import Cell, Table
from subjsite.wording import counted

TITLE = "Table 2. The rule-based classifier"
FALSE_HIT_RATE = 0.429  # the paper's figure for the MPQA corpus, so that no label of the scored texts is used
NO_LABELS = (
    "No sentence has a label to score against. Label some sentences as subjective or objective, finish marking the "
    "subjective expressions of some documents, or import a corpus that has either."
)
NOT_COVERED = (
    "No labelled sentence has a clue that SWSD covers. Tag the senses of words that are in both the lexicon and the "
    "corpus."
)
CLASSES = (OBJECTIVE, SUBJECTIVE)
HEADINGS = ["Classifier", "Sentences", "Baseline", "Accuracy"]
HEADINGS += [*(f"{label.title()} {score}" for label in CLASSES for score in "PRF"), "Changed", "p"]


def tables(inputs: Inputs, senses: SenseModel | None) -> Iterator[Table]:
    texts = [text for text in inputs.texts if text.scored and any(text.sentence_labels or ())]
    if not texts or not senses:
        yield tabling.lacking("rules", TITLE, " ".join(compress((NO_LABELS, NO_TAGS), (not texts, not senses))))
        return
    model = RuleModel(replace(inputs.resources, senses=senses))
    sheets = [model.sheet(text) for text in texts]
    aware = list(outcomes_of(model, sheets))
    said = [[sense for _, sense in outcome.case.features.clues] for outcome in aware]
    if not any(covered := list(map(any, said))):
        yield tabling.lacking("rules", TITLE, NOT_COVERED)
        return
    uses = Counter(chain(*said))
    dropped = uses[OBJECTIVE] / (known := uses.total() - uses[None])
    outcomes = {
        "Original": [outcome._replace(answer=Answer(outcome.case.features.without_senses)) for outcome in aware],
        "Sense-aware": aware,
        "Random, at the paper's rate": list(_at_random(sheets, FALSE_HIT_RATE, inputs.seed)),
        "Random, at SWSD's rate": list(_at_random(sheets, dropped, inputs.seed)),
    }
    notes = (
        f"SWSD covers {known:,} of the {counted(uses.total(), 'use')} of clues in labelled sentences, and calls "
        f"{dropped:.1%} of those objective, which the sense-aware rules ignore. The random rules ignore each covered "
        f"use with that probability, or with {FALSE_HIT_RATE}, the paper's share of false hits in MPQA.",
        "An undecided sentence counts as an error, so ignoring any clues can raise accuracy: compare precision too.",
        "Changed counts the answers that differ from the original's, and p is McNemar's test against it.",
    )
    on_covered = {name: list(compress(own, covered)) for name, own in outcomes.items()}
    for name, scope, kept in (
        ("rules", "the sentences with a clue that SWSD covers", on_covered),
        ("rules-all", "all sentences", outcomes),
    ):
        rows = [_row(classifier, own, kept["Original"]) for classifier, own in kept.items()]
        yield Table(name, f"{TITLE}, on {scope}", HEADINGS, rows, notes=notes)


def _at_random(sheets: Sequence[Sheet], rate: float, seed: int) -> Iterator[Outcome]:
    """Each use that SWSD covers is ignored with this probability, whatever its sense."""
    for text, cases, truths in sheets:
        chance = random.Random(f"{seed} {text.key}")
        strengths = [
            [match.clue.strength for match, sense in case.features.clues if not sense or chance.random() >= rate]
            for case in cases
        ]
        for case, truth, evidence in zip(cases, truths, evidence_of(strengths), strict=True):
            if truth:
                yield Outcome(text, case, truth, Answer(evidence.verdict))


def _row(name: str, outcomes: Sequence[Outcome], original: Sequence[Outcome]) -> list[Cell]:
    tally = tabling.tally_of(outcomes)
    row = [Cell(name), Cell(len(tally)), tabling.baseline(tally), tabling.accuracy(tally)]
    row += [cell for label in CLASSES for cell in tabling.precision_recall_f(tally, label, intervals=True)]
    if outcomes is original:
        return [*row, Cell(""), Cell("")]
    changed = sum(new.answer.label != old.answer.label for new, old in zip(outcomes, original, strict=True))
    return [*row, Cell(changed), tabling.p_by_case(original, outcomes)]
