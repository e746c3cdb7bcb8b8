"""Each rater's answers to one question, lined up item by item, with an account of what was counted."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from corpora.agreement.measures.arrays import Ints, distinct, run_starts
from corpora.agreement.measures.comparisons import Comparisons, Labels, compare
from corpora.agreement.measures.marks import Finishes, Marks
from corpora.agreement.measures.scales import Scale, as_label, scale_of
from corpora.agreement.questions import ANY_STRENGTH, GIVEN, MATCHED, MPQA, NO_BORDERLINE, TYPE, Question
from corpora.agreement.work import Work
from corpora.records import OBJECTIVE, SENSE, SENTENCE, SUBJECTIVE, trimmed
from corpora.subjectivity import DIRECT, EXPRESSIVE
from subjsite.wording import counted, listed

FINISHED = "An item is a sentence of a document that two or more people finished. "
COUNTED = {
    GIVEN: "An item is a sentence or word that two or more people labelled, whether or not they finished its document.",
    MATCHED: "An item is two people's spans that overlap, have the same type and were matched one to one. "
    "Spans without a match count only under finding spans.",
    TYPE: "An item is a stretch of text that two or more people marked with exactly the same boundaries.",
    ANY_STRENGTH: FINISHED + "It is subjective for a person who marked a private state of any strength inside it, "
    "as in Table 1 of Riloff, Wiebe and Wilson (2003).",
    NO_BORDERLINE: FINISHED + "It is subjective for a person who marked a private state inside it. Sentences in which "
    "every private state that anyone marked is low are left out, as in Table 2 of Riloff, Wiebe and Wilson (2003).",
    MPQA: FINISHED + "It is subjective for a person who marked a private state inside it that is above low and "
    "not insubstantial, which is the rule that training uses.",
}


@dataclass
class Labelling:
    """`start` and `end` place each of the comparisons' labels. `dates` says when its rater finished."""

    comparisons: Comparisons
    start: Ints
    end: Ints
    dates: Finishes
    notes: list[str] = field(default_factory=list)


def labelling_of(work: Work, question: Question, level: str = "", order: Sequence[str] = ()) -> Labelling:
    answers = _Answers(work, question, level or question.level, order)
    build = {GIVEN: answers.given, MATCHED: answers.matched, TYPE: answers.types}.get(question.source, answers.implied)
    labelling = build()
    labelling.notes[:0] = [COUNTED[question.source]]
    return labelling


@dataclass
class _Answers:
    work: Work
    question: Question
    level: str
    order: Sequence[str]

    def given(self) -> Labelling:
        work = self.work
        marks = work.marks.where(work.of_types(work.marks, self.question.types))
        scale, value = self._coded(marks, [as_label(a.get(self.question.attribute.name)) for a in marks.attribute_sets])
        marks, value = marks.where(value >= 0), value[value >= 0]
        start, end = _trimmed(work, marks.document, marks.start, marks.end)
        labels = Labels(marks.document, marks.rater, value)
        comparisons, notes = self._compare(scale, labels, _numbered(marks.document, start, end), "different labels")
        if self.question.name == f"{SENSE}.key":
            notes.append("All words are pooled, so chance agreement is lower than it would be for any one word.")
        return Labelling(comparisons, start, end, work.dates, notes)

    def types(self) -> Labelling:
        work, marks = self.work, self.work.spans
        scale, value = self._coded(marks, list(work.types), marks.type)
        item = _numbered(marks.document, marks.start, marks.end, marks.fragments)
        comparisons, notes = self._compare(scale, Labels(marks.document, marks.rater, value), item, "several types")
        return Labelling(comparisons, marks.start, marks.end, work.finishes, notes)

    def matched(self) -> Labelling:
        work, marks, attribute = self.work, self.work.spans, self.question.attribute
        absent, where, notes = self._meaning_of_absence()
        texts = [as_label(given.get(attribute.name)) for given in marks.attribute_sets]
        which = np.where(np.array([text is None for text in texts], dtype=bool)[marks.attributes], -1, marks.attributes)
        which[(which < 0) & work.of_types(marks, where)] = len(texts)
        if attribute.name == "polarity":
            texts = [text and text.removeprefix("uncertain-") for text in texts]
            notes.append("An uncertain polarity counts as that polarity.")
        typed = work.of_types(marks, self.question.types)
        scale, value = self._coded(marks, [*texts, absent, None], np.where(typed, which, -1), absent)
        left, right = (side[typed[work.matches[0]]] for side in work.matches)
        missing = (value[left] < 0).astype(int) + (value[right] < 0)
        _, one, both = np.bincount(missing[marks.rater[right] < work.people], minlength=3).tolist()
        if one or both:
            matches = counted(one, "match", "matches")
            notes.append(f"Left out: {matches} where one person gave no value, and {both:,} where neither did.")
        left, right = left[missing == 0], right[missing == 0]
        labels = Labels(marks.document, marks.rater, value)
        return Labelling(
            Comparisons(scale, labels, np.arange(len(left)), left, right), marks.start, marks.end, work.finishes, notes
        )

    def implied(self) -> Labelling:
        work, implied, sentences = self.work, self.work.implied, self.work.sentences
        scale, notes = self._scale({SUBJECTIVE, OBJECTIVE}, set()), []
        subjective = implied.mpqa if self.question.source == MPQA else implied.any_strength
        codes = scale.codes()
        rows = np.stack([implied.sentence, implied.rater, np.where(subjective, codes[SUBJECTIVE], codes[OBJECTIVE])])
        if self.question.source == NO_BORDERLINE:
            borderline = implied.borderline(work.people)
            rows, dropped = rows[:, ~borderline], np.unique(implied.sentence[borderline])
            count = int(np.isin(sentences.document[dropped], work.shared).sum())
            notes.append(f"Left out: {counted(count, 'borderline sentence')}.")
        if unsplit := sum(work.texts[document].sentences is None for document in work.shared.tolist()):
            notes.append(
                f"Left out: {counted(unsplit, 'document')} without sentences. Analyse the corpus to find them."
            )
        sentence, rater, value = np.hstack([rows, self._predicted(scale)]) if self.question.source == MPQA else rows
        comparisons, _ = compare(scale, Labels(sentences.document[sentence], rater, value), sentence)
        return Labelling(comparisons, sentences.start[sentence], sentences.end[sentence], work.finishes, notes)

    def _predicted(self, scale: Scale) -> Ints:
        """A sentence classifier marks no expressions, so its labels stand in for implied ones."""
        work, sentences, codes = self.work, self.work.sentences, scale.codes()
        models = [i for i, rater in enumerate(work.raters) if rater.is_model and i not in work.finishes.rater]
        marks = work.marks.where(work.of_types(work.marks, [SENTENCE]) & np.isin(work.marks.rater, models))
        if not len(marks):
            return np.zeros((3, 0), dtype=int)
        document = np.append(sentences.document, marks.document)
        edges = _trimmed(work, document, np.append(sentences.start, marks.start), np.append(sentences.end, marks.end))
        own, predicted = np.split(_numbered(document, *edges), [len(sentences.document)])
        sentence = np.full(len(document), -1)
        sentence[own] = np.arange(len(own))
        value = np.array([codes.get(str(given.get("subjectivity")), -1) for given in marks.attribute_sets])
        rows = np.stack([sentence[predicted], marks.rater, value[marks.attributes]])
        return rows[:, (rows >= 0).all(0)]

    def _meaning_of_absence(self) -> tuple[str | None, Sequence[str], list[str]]:
        """What a missing value stands for, in which types, and the note that says so."""
        attribute, types = self.question.attribute, self.question.types
        if attribute.name == "polarity" and "neutral" in attribute.values:
            value, types = "neutral", tuple(kind for kind in types if kind in (DIRECT, EXPRESSIVE))
        elif attribute.kind == "flag":
            value = "false"
        elif attribute.name in ("inferred", "insubstantial") or attribute.name.endswith("-uncertain"):
            value = "none"
        else:
            return None, (), []
        return value, types, [f"A missing value counts as “{value}” for {listed(types)}."] if types else []

    def _coded(
        self, marks: Marks, texts: list[str | None], which: Ints | None = None, lowest: str | None = None
    ) -> tuple[Scale, Ints]:
        """The scale, and each mark's value on it or −1. `which` of the texts a mark has defaults to its attributes."""
        which = marks.attributes if which is None else which
        used, also = (
            {text for i in np.unique(which[rows]).tolist() if (text := texts[i]) is not None}
            for rows in (marks.rater < self.work.people, marks.rater >= self.work.people)
        )
        scale = self._scale(used, also, lowest)
        codes = scale.codes()
        return scale, np.array([-1 if text is None else codes.get(text, -1) for text in texts], dtype=int)[which]

    def _scale(self, used: set[str], also: set[str], lowest: str | None = None) -> Scale:
        attribute = self.question.attribute
        usual = attribute.values if attribute.ordered else []
        if usual and lowest and lowest not in usual:
            usual = [lowest, *usual]
        if attribute.name == "polarity" and self.question.source == MATCHED:
            usual = list(dict.fromkeys(value.removeprefix("uncertain-") for value in usual))
        return scale_of(used, self.level, self.order or usual, also=also)

    def _compare(self, scale: Scale, labels: Labels, item: Ints, conflict: str) -> tuple[Comparisons, list[str]]:
        work, notes = self.work, []
        comparisons, conflicts = compare(scale, labels, item)
        if alone := distinct(item[labels.rater < work.people]) - comparisons.among(work.people).items:
            notes.append(f"Left out: {counted(alone, 'item')} with a label from fewer than two people.")
        if len(conflicts):
            places = dict.fromkeys(
                f"{work.raters[labels.rater[row]].name} in {work.texts[labels.document[row]].name}" for row in conflicts
            )
            times = counted(len(conflicts), "time")
            notes.append(
                f"Left out: the labels of someone who gave one item {conflict}, {times} ({listed(places, 5)})."
            )
        return comparisons, notes


def _numbered(*columns: Ints) -> Ints:
    """The same number for the same row, rising in the rows' sorted order."""
    order = np.lexsort(columns[::-1])
    numbers = np.empty_like(order)
    numbers[order] = run_starts(*(column[order] for column in columns)).cumsum() - 1
    return numbers


def _trimmed(work: Work, document: Ints, start: Ints, end: Ints) -> tuple[Ints, Ints]:
    places = zip(document.tolist(), start.tolist(), end.tolist(), strict=True)
    edges = np.array([trimmed(work.texts[i].text, a, b) for i, a, b in places], dtype=int).reshape(-1, 2)
    return edges[:, 0], edges[:, 1]
