"""The labels on which a corpus's annotators can be compared, and choosing one of them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from corpora.agreement.measures.arrays import distinct, occurring
from corpora.agreement.measures.marks import Marks
from corpora.agreement.measures.scales import NOMINAL, ORDINAL, as_label
from corpora.agreement.work import Work
from corpora.records import LABEL_TYPES, OBJECTIVE, SENSE, SENTENCE, SUBJECTIVE
from corpora.scheme import Attribute
from subjsite.errors import Refusal
from subjsite.wording import listed

GIVEN, MATCHED, TYPE = "given", "matched", "type"
ANY_STRENGTH, NO_BORDERLINE, MPQA = "sentences:any-strength", "sentences:no-borderline", "sentences:mpqa"
IMPLIED = {
    ANY_STRENGTH: "Sentences: any private state",
    NO_BORDERLINE: "Sentences: any private state, without borderline ones",
    MPQA: "Sentences: MPQA's rule",
}


@dataclass(frozen=True)
class Question:
    """`source` says where its labels come from: GIVEN to sentences or words, MATCHED spans, their TYPE, or IMPLIED."""

    name: str
    title: str
    source: str
    attribute: Attribute
    types: tuple[str, ...] = ()

    @property
    def level(self) -> str:
        return ORDINAL if self.attribute.ordered else NOMINAL


def questions_of(work: Work) -> list[Question]:
    """Those that some annotator answered."""
    labels = work.marks.where(work.of_types(work.marks, LABEL_TYPES))
    questions = [
        Question(f"{kind}.{a.name}", f"{kind}: {a.name}", GIVEN, a, (kind,)) for kind, a in _used(work, labels)
    ]
    if (work.private_states.rater < work.people).any():
        subjectivity = Attribute("subjectivity", values=[SUBJECTIVE, OBJECTIVE])
        questions += [Question(name, title, name, subjectivity) for name, title in IMPLIED.items()]
    if distinct(work.spans.type[work.spans.rater < work.people]) > 1:
        questions.append(Question("spans:type", "Type of spans with the same boundaries", TYPE, Attribute(TYPE)))
    by_name = defaultdict(list)
    for kind, attribute in _used(work, work.spans):
        if attribute.name not in ("id", "implicit"):
            by_name[attribute.name].append((kind, attribute))
    for name, uses in by_name.items():
        if len(uses) > 1:
            questions.append(Question(name, f"Spans of every type: {name}", MATCHED, *_pooled(uses)))
        questions += [Question(f"{kind}.{name}", f"{kind}: {name}", MATCHED, a, (kind,)) for kind, a in uses]
    return questions


def choose(questions: list[Question], name: str = "", *, or_first: bool = False) -> Question | None:
    """The question of that name, else the only one about that attribute. Without a name, the obvious one."""
    if name:
        fitting = [q for q in questions if q.name == name] or [q for q in questions if q.attribute.name == name]
        fitting = fitting or [
            q for q in questions if name.casefold() in (q.name.casefold(), q.attribute.name.casefold())
        ]
        if not fitting and name.casefold() == "label":  # a table's column of S and O, which is imported as subjectivity
            fitting = [q for q in questions if q.name == f"{SENTENCE}.subjectivity"]
        if not fitting:
            choices = f"Choose from: {_names(questions)}." if questions else "They have given none yet."
            raise Refusal(f"No annotator gave a label called “{name}”. {choices}", field="attribute")
    else:
        fitting = [q for q in questions if q.source == GIVEN] or [q for q in questions if q.source != TYPE] or questions
    for obvious in (f"{SENTENCE}.subjectivity", f"{SENSE}.subjectivity", ANY_STRENGTH):
        fitting = [q for q in fitting if q.name == obvious] or fitting
    if len(fitting) > 1 and not or_first:
        raise Refusal(f"Name the attribute to measure. Choose from: {_names(fitting)}.", field="attribute")
    return next(iter(fitting), None)


def _names(questions: list[Question]) -> str:
    return listed((question.name for question in questions), 40)


def _used(work: Work, marks: Marks) -> Iterator[tuple[str, Attribute]]:
    for code, kind in enumerate(work.scheme.types):
        sets = occurring(marks.attributes[(marks.type == code) & (marks.rater < work.people)])
        given = {name for i in sets for name, value in marks.attribute_sets[i].items() if as_label(value) is not None}
        yield from ((kind.name, attribute) for attribute in kind.attributes if attribute.name in given)


def _pooled(uses: list[tuple[str, Attribute]]) -> tuple[Attribute, tuple[str, ...]]:
    """An attribute that several types have. It is ordered only if their orders are parts of the longest."""
    kinds, attributes = zip(*uses, strict=True)
    longest = max(attributes, key=lambda attribute: len(attribute.values))
    ordered = all(a.ordered and a.values == [v for v in longest.values if v in a.values] for a in attributes)
    if any(attribute.kind != longest.kind for attribute in attributes):
        return Attribute(longest.name, "text"), kinds
    return Attribute(longest.name, longest.kind, longest.values, ordered), kinds
