"""Tables 3 to 5 of Akkaya, Wiebe and Mihalcea (2009): the contextual classifiers with and without senses."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from statistics import median

from classifiers.algorithms.contextual.combining import Extended, Merger
from classifiers.algorithms.contextual.features import WINDOW, ClueUse
from classifiers.algorithms.contextual.learners import ExpressionLearner, PolarityLearner
from classifiers.algorithms.contextual.sense_rules import POLAR, R1, R2, R3, R4, Rule, overruled
from classifiers.algorithms.learning import Answer, Outcome, Sheet, folds_of
from classifiers.algorithms.swsd import SenseModel
from classifiers.experiments import tabling
from classifiers.experiments.inputs import Inputs
from classifiers.experiments.sense_tables import NO_TAGS
from corpora.records import OBJECTIVE, SUBJECTIVE
from lexicon.evidence.gold import BOTH, NEGATIVE, NEUTRAL, POSITIVE
from subjsite.errors import Refusal
from subjsite.tables import Cell, Table
from subjsite.wording import counted

FOLDS = 10
ORIGINAL, EXT, MERGER = "Original", "EXT", "MERGER"
TOO_FEW = (
    "Fewer than two documents have both marked expressions and single-word clues. Mark the subjective expressions of "
    "more documents and finish them, or import a corpus that has them, such as MPQA."
)
NOT_COVERED = (
    "No labelled use of a clue has a word that SWSD covers. Tag the senses of words that are in both the lexicon and "
    "the corpus."
)
Change = Callable[[ClueUse, Answer], Answer]
Rows = dict[str, list[Outcome]]


@dataclass
class Layout:
    name: str
    title: str
    labels: tuple[str, ...]
    rule_sets: tuple[tuple[Rule, ...], ...]  # a row for each
    final: bool = False  # scores the polarity step's answers, and not the first step's


EXPRESSIONS = Layout(
    "expressions", "Table 3. The subjective/objective classifier", (OBJECTIVE, SUBJECTIVE), ((R1,), (R2,), (R1, R2))
)
NEUTRAL_POLAR = Layout("neutral-polar", "Table 4. The neutral/polar classifier", (NEUTRAL, POLAR), ((R3,), (R4,)))
POLARITIES = Layout(
    "polarity", "Table 5. The polarity classifier", (NEUTRAL, NEGATIVE, POSITIVE, BOTH), ((R4,),), final=True
)


def tables(inputs: Inputs, senses: SenseModel | None) -> Iterator[Table]:
    resources = replace(inputs.resources, senses=senses)
    expression, polarity = (kind(resources, seed=inputs.seed) for kind in (ExpressionLearner, PolarityLearner))
    texts, sheets = [text for text in inputs.texts if text.expressions is not None], []
    for done, text in enumerate(texts):
        inputs.part(0, 0.1)(done / len(texts))
        sheets.append(polarity.sheet(text))
    relabelled = [sheet._replace(truths=sheet.text.truths(expression.task, sheet.cases)) for sheet in sheets]
    for learner, own, layouts, progress in (
        (expression, relabelled, [EXPRESSIONS], inputs.part(0.1, 0.5)),
        (polarity, sheets, [NEUTRAL_POLAR, POLARITIES], inputs.part(0.5, 1)),
    ):
        try:
            trial = _CrossValidation(learner, own, layouts, inputs.folds or FOLDS, progress)
        except Refusal as refusal:
            yield from (tabling.lacking(layout.name, layout.title, str(refusal)) for layout in layouts)
        else:
            yield from (table for layout in layouts for table in trial.tables(layout))


class _CrossValidation:
    """Every row of a fold starts from the same classifier's answers, so all rows have the same cases in one order."""

    def __init__(
        self,
        learner: ExpressionLearner,
        sheets: Sequence[Sheet],
        layouts: Sequence[Layout],
        folds: int,
        progress: Callable[[float], None],
    ) -> None:
        self.learner, self.layouts = learner, layouts
        self.folds = folds_of(sheets, folds, seed=learner.seed)
        if not self.folds:
            raise Refusal(TOO_FEW)
        self.with_senses = any(case.features.sense for _, test in self.folds for sheet in test for case in sheet.cases)
        self.rows: dict[str, Rows] = {layout.name: defaultdict(list) for layout in layouts}
        self.thresholds: dict[Rule, list[float]] = defaultdict(list)
        for fold, (training, test) in enumerate(self.folds):
            progress(fold / len(self.folds))
            learner.fit(training)
            self._score(fold, test, self._changes(training))

    def tables(self, layout: Layout) -> Iterator[Table]:
        rows, notes = self.rows[layout.name], self._notes(layout)
        title = f"{layout.title}, on the clues that SWSD covers"
        if self.with_senses:
            covered = [outcome.case.features.sense for outcome in rows[ORIGINAL]]
            kept = {name: list(compress(outcomes, covered)) for name, outcomes in rows.items()}
            yield _table(layout.name, title, layout.labels, kept, notes)
        else:
            yield tabling.lacking(layout.name, title, NOT_COVERED if self.learner.resources.senses else NO_TAGS)
        yield _table(f"{layout.name}-all", f"{layout.title}, on all clues", layout.labels, rows, notes)

    def _changes(self, training: Sequence[Sheet]) -> dict[str, dict[str, Change]]:
        """For each table, what each sense-aware row does to the first step's answer."""
        if not self.with_senses:
            return {layout.name: {} for layout in self.layouts}
        trials = self.learner.trials
        for rule in {rule for layout in self.layouts for rules in layout.rule_sets for rule in rules}:
            self.thresholds[rule].append(rule.threshold(trials))
        learned = {EXT: Extended(self.learner.first_examples(training)).answer, MERGER: Merger(trials).answer}
        return {layout.name: dict([*map(self._ruled, layout.rule_sets), *learned.items()]) for layout in self.layouts}

    def _ruled(self, rules: Sequence[Rule]) -> tuple[str, Change]:
        thresholds = {rule.name: self.thresholds[rule][-1] for rule in rules}
        return " and ".join(thresholds), partial(overruled, thresholds=thresholds)

    def _score(self, fold: int, test: Sequence[Sheet], changes: dict[str, dict[str, Change]]) -> None:
        for text, cases, truths in test:
            for case, truth in zip(cases, truths, strict=True):
                use, first = case.features, self.learner.first_answer(case.features)
                for layout in self.layouts:
                    answers = {ORIGINAL: first} | {name: own(use, first) for name, own in changes[layout.name].items()}
                    label = str(truth) if layout.final else self.learner.first_label(str(truth))
                    for name, answer in answers.items():
                        given = self.learner.final_answer(use, answer) if layout.final else answer
                        self.rows[layout.name][name].append(Outcome(text, case, label, given, fold))

    def _notes(self, layout: Layout) -> tuple[str, ...]:
        notes = [f"A case is a use of a single-word clue. There are {counted(len(self.folds), 'fold')}, by document."]
        if not self.with_senses:
            return (*notes, "The rows that use senses need clues that SWSD covers.", *self.learner.notes())
        for rule in dict.fromkeys(rule for rules in layout.rule_sets for rule in rules if rule.only_if_unsure):
            own = self.thresholds[rule]
            notes.append(
                f"{rule.name} acts below a confidence chosen inside each fold's training documents: {min(own):g} to "
                f"{max(own):g}, with median {median(own):g}. At 0.5 it never acts."
            )
        return (
            *notes,
            f"“Another clue in the same expression” is one within {WINDOW} tokens. EXT and MERGER learn how to use "
            "that flag and the sense (Akkaya and others, 2011).",
            "Fixed and Broken count the cases that a row gets right and the original wrong, and the reverse. "
            "p is McNemar's test against the original.",
            *self.learner.notes(),
        )


def _table(name: str, title: str, labels: Sequence[str], rows: Rows, notes: tuple[str, ...]) -> Table:
    headings = ["Classifier", "Cases", "Baseline", "Accuracy"]
    headings += [f"{label.title()} {score}" for label in labels if label != BOTH for score in "PRF"]
    headings += ["Fixed", "Broken", "p"] if len(rows) > 1 else []
    cells = [_row(row, outcomes, rows[ORIGINAL], labels)[: len(headings)] for row, outcomes in rows.items()]
    return Table(name, title, headings, cells, notes=notes)


def _row(name: str, outcomes: Sequence[Outcome], original: Sequence[Outcome], labels: Sequence[str]) -> list[Cell]:
    tally = tabling.tally_of(outcomes, labels)
    row = [Cell(name), Cell(len(tally)), tabling.baseline(tally), tabling.accuracy(tally)]
    row += [cell for label in labels if label != BOTH for cell in tabling.precision_recall_f(tally, label)]
    if outcomes is original:
        return [*row, Cell(""), Cell(""), Cell("")]
    gains = [
        (new.answer.label == new.truth) - (old.answer.label == old.truth)
        for new, old in zip(outcomes, original, strict=True)
    ]
    return [*row, Cell(gains.count(1)), Cell(gains.count(-1)), tabling.p_by_case(original, outcomes)]
