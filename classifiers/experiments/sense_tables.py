"""Table 1 of Akkaya, Wiebe and Mihalcea (2009): SWSD beside each word's commonest label, and beside full WSD."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from classifiers.algorithms import full_wsd
from classifiers.algorithms.full_wsd import Guess
from classifiers.algorithms.scores import LABELS, Tally, interval
from classifiers.algorithms.significance import mcnemar
from classifiers.algorithms.swsd import FOLDS, Example, ambiguous_words, cross_validate, origin_notes
from classifiers.experiments import tabling
from classifiers.experiments.inputs import Inputs
from subjsite.tables import Cell, Table
from subjsite.wording import counted, listed

TITLE = "Table 1. Subjectivity word sense disambiguation"
NO_TAGS = (
    "No word has both subjective and objective sense tags. Choose a corpus that has them: import SemCor or Senseval, "
    "whose senses the starter pack labels, or tag the uses of some words on the Senses page."
)
ONE_DOCUMENT = "Each word's sense tags are all in one document, so none can be held out. Tag more documents."
GROUPS = {"S3": 90, "S2": 70, "S1": 0}  # the least share of a word's commonest label, in percent
SIZES = {"1,000 or more": 1000, "100 to 999": 100, "30 to 99": 30, "Under 30": 0}
SCORES = ["Baseline", "Accuracy"]
GAINS = ["Improvement", "Error reduction", "p"]
CLASSES = [f"{label.title()} {score}" for label in LABELS for score in "PRF"]
BASELINE = "The baseline answers each word's commonest label, and p is McNemar's test against it."


class Word(NamedTuple):
    """A word in one part of speech."""

    name: str
    tags: int
    commonest: str  # of its labels
    skew: float  # the share of its tags that have that label, in percent


class Scored(NamedTuple):
    word: Word
    example: Example
    answer: str
    guess: Guess | None


def tables(inputs: Inputs) -> Iterator[Table]:
    if not (by_word := ambiguous_words(inputs.sense_examples)):
        yield tabling.lacking("swsd", TITLE, NO_TAGS)
        return
    cases, unscored, done, total = list[Scored](), [], 0, sum(map(len, by_word.values()))
    for name, own in by_word.items():
        inputs.progress(done / total)
        cases += (found := _scored(name, own, inputs))
        unscored += [] if found else [name]
        done += len(own)
    if not cases:
        yield tabling.lacking("swsd", TITLE, ONE_DOCUMENT)
        return
    notes = [
        f"Micro-averaged over the words, each in up to {inputs.folds or FOLDS} folds by document. {BASELINE}",
        "That baseline is from 50% to under 70% for the words of S1, under 90% for S2, and 90% or more for S3.",
        *origin_notes([case.example for case in cases]),
    ]
    if unscored:
        notes.append(f"Not scored, because their tags are all in one document: {listed(unscored, 20)}.")
    groups = {"All": cases, **dict(sorted(_split(cases, lambda case: _band(GROUPS, case.word.skew)).items()))}
    rows = [_row(name, own, classes=True) for name, own in groups.items()]
    yield Table("swsd", TITLE, ["Group", "Words", "Tags", *SCORES, *CLASSES, *GAINS], rows, notes=tuple(notes))
    yield _beside_full_wsd(cases)
    cases.sort(key=lambda case: -case.word.tags)
    yield _breakdown("size", "Tags of the word", _split(cases, lambda case: _band(SIZES, case.word.tags)))
    if len(corpora := _split(cases, lambda case: case.example.corpus)) > 1:
        yield _breakdown("corpus", "Corpus", corpora)
    yield _by_word(cases)


def _scored(name: str, examples: Sequence[Example], inputs: Inputs) -> list[Scored]:
    counts = Counter(example.label for example in examples)
    commonest = max(LABELS, key=counts.__getitem__)
    word = Word(name, len(examples), commonest, 100 * counts[commonest] / len(examples))
    options = {"seed": inputs.seed, "folds": inputs.folds or FOLDS}
    guesses = {id(guess.example): guess for guess in full_wsd.cross_validate(examples, **options)}
    return [Scored(word, e, answer, guesses.get(id(e))) for e, answer, _ in cross_validate(examples, **options)]


def _band(bands: dict[str, int], value: float) -> str:
    return next(name for name, least in bands.items() if value >= least)


def _split(cases: Iterable[Scored], name_of: Callable[[Scored], str]) -> dict[str, list[Scored]]:
    groups = defaultdict(list)
    for case in cases:
        groups[name_of(case)].append(case)
    return groups


def _row(name: str, cases: Sequence[Scored], *, classes: bool = False) -> list[Cell]:
    size = len(cases)
    base = [case.word.commonest == case.example.label for case in cases]
    right = [case.answer == case.example.label for case in cases]
    gain, errors = sum(right) - sum(base), size - sum(base)
    return [
        *(Cell(name), Cell(len({case.word for case in cases})), Cell(size)),
        *(tabling.figure(sum(base) / size, size), _share(cases, right)),
        *(_classes(cases) if classes else ()),
        tabling.figure(gain / size, size),
        tabling.figure(gain / errors if errors else None, errors, "error reduction, where the baseline has no error."),
        tabling.p_value(mcnemar(base, right)),
    ]


def _classes(cases: Sequence[Scored]) -> list[Cell]:
    tally = Tally()
    for case in cases:
        tally.add(case.example.document, case.example.label, case.answer)
    return [cell for label in LABELS for cell in tabling.precision_recall_f(tally, label)]


def _share(cases: Sequence[Scored], right: Sequence[bool]) -> Cell:
    documents = defaultdict(list)
    for case, hit in zip(cases, right, strict=True):
        documents[case.example.document].append(hit)
    ends = interval([(sum(hits), len(hits)) for hits in documents.values()])
    return tabling.figure(sum(right) / len(right) if right else None, len(right), "full WSD, without sense keys.", ends)


def _full_wsd(cases: Sequence[Scored]) -> Cell:
    return _share([case for case in cases if case.guess], [case.guess.right for case in cases if case.guess])


def _breakdown(name: str, heading: str, groups: dict[str, list[Scored]]) -> Table:
    headings = [heading, "Words", "Tags", *SCORES, *GAINS, "Full WSD"]
    rows = [[*_row(group, own), _full_wsd(own)] for group, own in groups.items()]
    note = f"The answers of Table 1, split up. {BASELINE}"
    return Table(f"swsd-by-{name}", f"SWSD by {heading.lower()}", headings, rows, notes=(note,))


def _by_word(cases: Sequence[Scored]) -> Table:
    groups = _split(cases, lambda case: case.word.name)
    table = _breakdown("word", "Word", groups)
    table.headings[1] = "Group"
    for row, own in zip(table.rows, groups.values(), strict=True):
        row[1] = Cell(_band(GROUPS, own[0].word.skew))
    return table


def _beside_full_wsd(cases: Sequence[Scored]) -> Table:
    name, title = "full-wsd", "SWSD beside full word sense disambiguation"
    guesses = [case.guess for case in cases if case.guess]
    if not (keyed := [case for case in cases if case.guess]):
        missing = "The sense tags have no sense keys. Import SemCor or Senseval, or give each tag a key when tagging."
        return tabling.lacking(name, title, missing)
    swsd = [case.answer == case.example.label for case in keyed]
    others = {
        ("Full WSD", "the exact sense"): [guess.right for guess in guesses],
        ("Full WSD", "the subjectivity of its sense"): [guess.label == guess.example.label for guess in guesses],
    }
    rows = [[Cell("SWSD"), Cell("subjectivity"), Cell(len(keyed)), _share(keyed, swsd), Cell("")]]
    rows += [
        [*map(Cell, names), Cell(len(keyed)), _share(keyed, right), tabling.p_value(mcnemar(swsd, right))]
        for names, right in others.items()
    ]
    senses = counted(len({(case.word, key) for case in keyed for key in case.example.key.split()}), "sense")
    note = f"The tags that have a key, with {senses}, on the folds of Table 1. p is McNemar's test against SWSD."
    return Table(name, title, ["Method", "Scored on", "Tags", "Accuracy", "p"], rows, names=2, notes=(note,))
