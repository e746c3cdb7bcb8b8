"""What the review of some runs shows: the share accepted, the lexicons' sizes, and the reviewers' agreement."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from corpora.agreement.tables import agreement_tables
from lexicon.bootstrapping.methods import METHODS
from lexicon.clues import STRONG, WEAK
from lexicon.judgements import agreement_of
from lexicon.models import BootstrapRun
from lexicon.review.measures import MIN_SETTLED, Point, curve, overlaps
from lexicon.review.verdicts import DISPUTED, OBJECTIVE, Word, judged_words, on_words, words_of
from subjsite.accounts.models import Project, User
from subjsite.charts import svg_of
from subjsite.errors import Refusal
from subjsite.tables import Cell, Table
from subjsite.wording import listed

MAX_RUNS = 8
MARKS = (20, 100, 500, 1000, 2000)
INKS = ("#3451c6", "#a63e00", "#1d6f35", "#7b3294", "#805600", "#0b638f", "#b3261e", "#5b6270")
MARKERS = "os^Dv<>P"
PROPOSED, REVIEWED = "as proposed", "as reviewed"
ROWS: dict[str, list[str | None]] = {
    "Strong": [STRONG],
    "Weak": [WEAK],
    "Total accepted": [STRONG, WEAK],
    "Objective": [OBJECTIVE],
    "Disputed": [DISPUTED],
    "Not judged": [None],
    "Proposed": [STRONG, WEAK, OBJECTIVE, DISPUTED, None],
}


class Line(NamedTuple):
    run: BootstrapRun
    order: str
    points: list[Point]

    @property
    def name(self) -> str:
        return f"{_title(self.run)}, run {self.run.pk}" + f", {self.order}" * bool(self.run.ranking)


class Results:
    """From the verdicts that the user may see. Without `runs`, the latest run of each method is taken."""

    def __init__(self, project: Project, user: User, runs: Sequence[int] = ()) -> None:
        self.runs, self.blind = _chosen(project, runs), user.blind_in(project)
        verdicts = on_words(project, user)
        judged = judged_words(verdicts)
        outcomes = {word: each.outcome for word, each in judged.items()}
        settled = {word: each.subjective for word, each in judged.items() if each.subjective is not None}
        proposed: dict[str, set[Word]] = defaultdict(set)
        self.lines = []
        for run in self.runs:
            proposed[_title(run)].update(words := words_of(run))
            # A run that knew a verdict left the word out if it was rejected, so counting the others would flatter it.
            # Which words those are is not for a blind annotator to know.
            known = set() if self.blind else {(word, pos) for word, pos, _ in run.verdicts}
            self.lines.append(Line(run, PROPOSED, curve([word for word in words if word not in known], settled)))
            if run.ranking:
                reviewed = [word for word in judged_words(verdicts.filter(run=run)) if word not in known]
                self.lines.append(Line(run, REVIEWED, curve(reviewed, settled)))
        self.disputed = len(set().union(*proposed.values()) & (judged.keys() - settled.keys()))
        self.sizes = {
            name: {row: sum(counts[outcome] for outcome in counted) for row, counted in ROWS.items()}
            for name, counts in overlaps(proposed, outcomes).items()
        }

    def tables(self) -> dict[str, Table]:
        notes = [
            f"The share is among the settled words, and is given where at least {MIN_SETTLED}% are settled.",
            "A word that is disputed only between strong and weak counts as settled and accepted here.",
        ]
        effect = "which flatters its curve" if self.blind else "and its curve leaves out those words"
        notes += [f"Run {run.pk} was given verdicts when it started, {effect}." for run in self.runs if run.verdicts]
        if any(run.ranking for run in self.runs):
            notes.append(
                f"“{PROPOSED.capitalize()}” is the run's own order. “{REVIEWED.capitalize()}” is the order "
                "in which its words were first judged on its review page, as it learned from each verdict. "
                "That leaves out skipped words and those judged for another run."
            )
        marked = {
            line.name: [p for p in line.points if p.proposed in MARKS or p == line.points[-1]] for line in self.lines
        }
        rows = [[Cell(row), *(Cell(sizes[row]) for sizes in self.sizes.values())] for row in ROWS]
        runs = f"Distinct words, each with its part of speech. Runs: {listed([run.pk for run in self.runs], MAX_RUNS)}."
        tables = [
            _shares("accepted", "Share accepted", marked, notes),
            Table("sizes", "Sizes and overlap", ["Words", *self.sizes], rows, notes=(runs,)),
            _shares("curves", "Share accepted, at each word", {line.name: line.points for line in self.lines}, notes),
        ]
        return {table.name: table for table in tables}

    def chart(self) -> bytes:
        return svg_of(self._draw)

    def _draw(self, axes: Any) -> None:
        from matplotlib.ticker import MaxNLocator

        drawn = [line for line in self.lines if line.points]
        for line in drawn:
            shares = {point.proposed: 100 * point.share for point in line.points}
            xs, number = range(1, max(shares) + 1), self.runs.index(line.run)
            style = {
                "color": INKS[number],
                "marker": MARKERS[number],
                "linestyle": "-" if line.order == PROPOSED else "--",
            }
            ys = [shares.get(x, math.nan) for x in xs]
            axes.plot(xs, ys, label=line.name, markevery=[-1], markersize=4, linewidth=1.3, clip_on=False, **style)
        axes.set(xlim=(0, None), ylim=(0, 100), xlabel="Words proposed", ylabel="Accepted as subjective (%)")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="y", color="#e0e1df")
        if drawn:
            axes.figure.legend(loc="outside lower center", ncols=2, frameon=False)


def reviewers_agreement(project: Project) -> dict[str, Table]:
    """Over all the project's verdicts on words. Callers keep it from blind annotators."""
    tables = agreement_tables(agreement_of(on_words(project)), "Reviewers' agreement", unit="word")
    return {table.name: table for table in tables}


def _title(run: BootstrapRun) -> str:
    return METHODS[run.method].title


def _chosen(project: Project, ids: Sequence[int]) -> list[BootstrapRun]:
    runs = {run.pk: run for run in project.bootstrap_runs.defer("labels_seen").order_by("pk")}
    for pk in set(ids) - runs.keys():
        raise Refusal(f"The project has no run {pk}.", field="run")
    if len(set(ids)) > MAX_RUNS:
        raise Refusal(f"Choose {MAX_RUNS} runs at most.", field="run")
    return [runs[pk] for pk in sorted(set(ids) or {run.method: pk for pk, run in runs.items()}.values())]


def _shares(name: str, title: str, lines: dict[str, list[Point]], notes: list[str]) -> Table:
    def row(line: str, point: Point) -> list[Cell]:
        share = {"value": point.share, "interval": None, "count": point.settled, "reason": None}
        return [Cell(line), Cell(str(point.proposed)), Cell(point.settled), Cell(point.accepted), Cell(share)]

    missing = [f"{line}: too few of its first words are settled." for line, points in lines.items() if not points]
    rows = [row(line, point) for line, points in lines.items() for point in points]
    return Table(name, title, ["Run", "First words", "Settled", "Accepted", "Share"], rows, 2, (*notes, *missing))
