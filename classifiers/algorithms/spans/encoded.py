"""The default way to find expressions: a tagger on the frozen encoder's vectors, and heads for their attributes."""

import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from classifiers.algorithms.encoded.heads import Head, Rows
from classifiers.algorithms.learning import Feature, Sheet
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.spans.decoding import MIN_EXPRESSIONS, Decoder, Layout, chosen_decoders
from classifiers.algorithms.spans.features import SHARED, Lookup, Tokens
from classifiers.algorithms.spans.learner import Chances, SpanLearner
from classifiers.algorithms.spans.tagger import Tagger
from classifiers.algorithms.spans.targets import INTENSITIES, expressions_of, targets_of
from classifiers.algorithms.tasks import POLARITY, SPAN_TYPES, Text
from corpora.text.parse import Parse
from corpora.text.vectors import Vectors, sentence_vectors
from lexicon.clues import POLARITIES
from subjsite.errors import Refusal

VALUES = {POLARITY: POLARITIES, "intensity": INTENSITIES}
ASIDE = 10  # one text in so many is kept from the tagger, to choose the thresholds on
NAMED_PENALTY = 5.0
TELLING, MIN_USES = 20, 5  # the words that are named for each type, and the uses that one needs


class Lesson:
    """What one labelled text teaches. It is worked out once, and serves every fold."""

    def __init__(self, text: Text, lookup: Lookup) -> None:
        self.text, self.tokens = text, Tokens(text.parse, lookup)
        self.targets = targets_of(text.parse, text.expressions or ())
        self.expressions = expressions_of(text.parse, text.expressions or ())
        vectors = self.tokens.vectors()
        self.rows = [_rows(self.tokens, vectors, [each.tokens for each in own]) for own in self.expressions]


class EncodedSpans(SpanLearner):
    tagger: Tagger
    heads: list[dict[str, Head]]  # for each type, by attribute

    def __init__(self, resources: Resources, *, seed: int = 0) -> None:
        super().__init__(resources, seed=seed)
        self._lookup, self._lessons = Lookup(resources), dict[int, Lesson]()

    def sheet(self, text: Text) -> Sheet:
        """The encoder runs here, while the texts are read and progress is shown."""
        sheet = super().sheet(text)
        for case in sheet.cases:
            sentence_vectors(text.parse, case.sentence)
        return sheet

    def fit(self, sheets: Sequence[Sheet]) -> None:
        texts = [sheet.text for sheet in sheets if any(sheet.truths)]
        self._lessons |= {id(text): Lesson(text, self._lookup) for text in texts if id(text) not in self._lessons}
        lessons = [self._lessons[id(text)] for text in texts]
        if not any(any(lesson.expressions) for lesson in lessons):
            raise Refusal("No direct subjective or expressive element is marked in the documents to learn from.")
        aside = self._set_aside(lessons)
        taught = [lesson for lesson in lessons if lesson not in aside]
        self.tagger = Tagger.train([own.tokens for own in taught], [own.targets for own in taught], seed=self.seed)
        inside = [self.tagger.inside(own.tokens, own.tokens.vectors()) for own in aside]
        self.decoders = chosen_decoders([own.text for own in aside], inside)
        self.heads = [
            {name: head for name in VALUES if (head := _head(lessons, kind, name))} for kind in range(len(SPAN_TYPES))
        ]

    def _set_aside(self, lessons: Sequence[Lesson]) -> dict[Lesson, None]:
        """No text, if they would have too few expressions to choose thresholds by, or most of them."""
        keys = sorted({lesson.text.key for lesson in lessons})
        chosen = set(random.Random(self.seed).sample(keys, len(keys) // ASIDE))
        aside = dict.fromkeys(lesson for lesson in lessons if lesson.text.key in chosen)
        held, everything = (
            np.array([[*map(len, own.expressions)] for own in group]).reshape(-1, len(SPAN_TYPES)).sum(axis=0)
            for group in (aside, lessons)
        )
        return aside if (held >= MIN_EXPRESSIONS).any() and (2 * held <= everything).all() else {}

    def chances(self, parse: Parse) -> Chances:
        """The heads judge whole spans, so only the tokens of those have a polarity and an intensity."""
        tokens, layout = Tokens(parse, self._lookup), Layout.of(parse)
        inside = self.tagger.inside(tokens, vectors := tokens.vectors())
        found = {name: np.zeros((*inside.shape, len(values))) for name, values in VALUES.items()}
        for kind, (decoder, heads) in enumerate(zip(self.decoders, self.heads, strict=True)):
            spans = [range(*run) for run in decoder.spans(layout, inside[:, kind])[0]]
            rows = _rows(tokens, vectors, spans)
            for name, head in heads.items():
                columns = [VALUES[name].index(label) for label in head.labels]
                for span, own in zip(spans, head.probabilities(rows), strict=True):
                    found[name][span.start : span.stop, kind, columns] = own
        return Chances(inside, **found)

    def telling_features(self) -> list[Feature]:
        """The words whose uses were most often in an expression, against the rate of all words."""
        tagger, lifts = self.tagger, self.tagger.lifts(self.tagger.counts)
        features = [
            Feature(f"the word “{word}”", kind, lift)
            for word, row in tagger.words.items()
            if " " not in word and tagger.counts[row, -1] >= MIN_USES
            for kind, lift in zip(SPAN_TYPES, lifts[row].tolist(), strict=True)
            if lift > 0
        ]
        by_type = [sorted((f for f in features if f.label == kind), key=lambda f: -f.weight) for kind in SPAN_TYPES]
        return sorted((feature for own in by_type for feature in own[:TELLING]), key=lambda feature: -feature.weight)

    def notes(self) -> list[str]:
        return [
            f"There were too few {kind} spans to set some aside. For those, it has the usual thresholds, and its "
            "confidence is not calibrated."
            if rate
            else f"No {kind} span was marked, so it proposes none."
            for kind, rate, decoder in zip(SPAN_TYPES, self.tagger.rates, self.decoders, strict=True)
            if decoder == Decoder()
        ]

    def learned(self) -> dict[str, Any]:
        heads = [{name: head.to_data() for name, head in own.items()} for own in self.heads]
        return {"tagger": self.tagger.to_data(), "decoders": [*map(list, self.decoders)], "heads": heads}

    def restore(self, learned: dict[str, Any]) -> None:
        self.tagger, self.decoders = Tagger.from_data(learned["tagger"]), [*map(Decoder._make, learned["decoders"])]
        self.heads = [{name: Head.from_data(head) for name, head in own.items()} for own in learned["heads"]]


def _rows(tokens: Tokens, vectors: Vectors, spans: Sequence[Sequence[int]]) -> Rows:
    """A span's mean vector, its lemmas, and the marks that it and its sentence have."""
    parse, means, marks = tokens.parse, [], []
    for span in spans:
        around = parse.tokens_around(span[0])
        means.append(vectors[list(span)].mean(axis=0))
        nearby = tokens.marks[around.start : around.stop, : len(SHARED)].mean(axis=0)
        marks.append(np.append(tokens.marks[list(span)].any(axis=0), [*nearby, np.log(len(span))]))
    widths = vectors.shape[1], tokens.marks.shape[1] + len(SHARED) + 1
    dense = (
        np.array(own, dtype=np.float32).reshape(-1, width) for own, width in zip((means, marks), widths, strict=True)
    )
    named = [sorted({parse.lemmas[token] for token in span}) for span in spans]
    return Rows(dict(zip(("vector", "marks"), dense, strict=True)), named)


def _head(lessons: Sequence[Lesson], kind: int, attribute: str) -> Head | None:
    """None unless two expressions of this type have the attribute."""
    cases = [(getattr(own, attribute), lesson.text.key) for lesson in lessons for own in lesson.expressions[kind]]
    if len(known := [case for case in cases if case[0]]) < 2:
        return None
    parts = [lesson.rows[kind] for lesson in lessons]
    dense = {view: np.concatenate([own.dense[view] for own in parts]) for view in parts[0].dense}
    rows = Rows(dense, [names for own in parts for names in own.named]).only(np.array([bool(v) for v, _ in cases]))
    truths, keys = zip(*known, strict=True)
    return Head.train(rows, truths, keys, named_penalty=NAMED_PENALTY)[0]
