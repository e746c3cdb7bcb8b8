"""The method `encoder` for sentences, clue uses and their polarity: heads on each case, then a look at its context."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import compress, groupby
from typing import Any, ClassVar

import numpy as np

from classifiers.algorithms.contextual.features import Reader
from classifiers.algorithms.encoded.context import AROUND, Smoother
from classifiers.algorithms.encoded.features import clue_cases, rows_of, sentence_cases
from classifiers.algorithms.encoded.heads import Floats, Head, Rows, reason
from classifiers.algorithms.encoded.network import NETWORKS, Network, inputs_of, trained_networks
from classifiers.algorithms.encoded.words import pooled, summary, word_weights
from classifiers.algorithms.learning import Answer, Feature, Learner, Sheet, beside_plain
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.tasks import EXPRESSION, POLARITY, Case, Text
from corpora.records import SENTENCE
from corpora.text.encoder import INNER_LAYERS
from corpora.text.parse import Parse
from lexicon.evidence.gold import NEGATIVE, POSITIVE
from subjsite.errors import Refusal

MIN_FOR_CONTEXT = 1000  # labelled cases; with fewer, the first head answers alone
MIN_TO_CALIBRATE = 200
Truths = Sequence[str | None]


class Encoded(Learner):
    penalties: ClassVar[dict[str, float]]  # chosen on MPQA's tuning documents
    heads: list[Head]  # the first has the task's own labels
    networks: list[Network]  # none without many marked expressions; their opinions help the smoother
    smoother: Smoother | None
    examples: int
    layers: tuple[int, ...]  # of the encoder, whose vectors it learned from

    @abstractmethod
    def read(self, parse: Parse, topic: str) -> Iterator[Case]: ...

    @abstractmethod
    def opinions(self, networks: Sequence[Network], cases: Sequence[Case]) -> Floats:
        """A row for each of one text's cases, from what these networks say of its words."""

    def rows(self, cases: Sequence[Case], *, senses: bool = True) -> Rows:
        return rows_of(cases, senses=senses)

    def side_truths(self, sheets: Sequence[Sheet]) -> list[Truths]:
        """The labels of further heads, whose opinions help the smoother."""
        return []

    def cases(self, parse: Parse, topic: str = "") -> list[Case]:
        try:
            return list(self.read(parse, topic))
        except Refusal as refusal:
            raise Refusal(f"{refusal} A model trained with --method paper needs no encoder.") from None

    def sheet(self, text: Text) -> Sheet:
        """Training holds every sheet, and only a sense model, which has now had its say, reads the last layer."""
        sheet = super().sheet(text)
        text.parse.vectors.clear()
        return sheet

    def fit(self, sheets: Sequence[Sheet]) -> None:
        sheets = [sheet for sheet in sheets if any(sheet.truths)]
        truths = [truth for sheet in sheets for truth in sheet.truths]
        if len(set(filter(None, truths))) < 2:
            raise Refusal("The training documents need labelled cases of at least two kinds. Label more of them.")
        self.examples, self.layers = sum(map(bool, truths)), INNER_LAYERS
        rows = self.rows([case for sheet in sheets for case in sheet.cases])
        keys = [sheet.text.key for sheet in sheets for _ in sheet.cases]
        enough = self.examples >= MIN_FOR_CONTEXT
        sides = [own for own in self.side_truths(sheets) if enough and len(set(filter(None, own))) > 1]
        fitted = [self._head(rows, own, keys) for own in (truths, *sides)]
        self.heads, self.networks, self.smoother = [head for head, _ in fitted], [], None
        if enough:
            ends = np.cumsum([len(sheet.cases) for sheet in sheets])
            opinions = np.split(np.hstack([own for _, own in fitted] + self._fit_networks(sheets)), ends[:-1])
            self.smoother = Smoother.train([(s.cases, own) for s, own in zip(sheets, opinions, strict=True)], truths)

    def answers(self, cases: Sequence[Case]) -> list[Answer]:
        if self.layers != INNER_LAYERS:
            raise Refusal("This model learned from other layers of the encoder than are read now. Train it again.")
        if not cases:
            return []
        further = [self.opinions(self.networks, cases)] if self.networks else []
        answers = self._answers(cases, self.rows(cases), further)
        if any(case.features.senses for case in cases):
            return beside_plain(answers, self._answers(cases, self.rows(cases, senses=False), further))
        return answers

    def reasons(self, cases: Sequence[Case], answers: Sequence[Answer]) -> list[str]:
        """The context is named where it changed the answer."""
        rows, labels = self.rows(cases), [answer.label for answer in answers]
        found = zip(labels, self.heads[0].answers(rows), self.heads[0].speaking_for(rows, labels), strict=True)
        return [reason(label, names if first.label == label else [*names, AROUND]) for label, first, names in found]

    def telling_features(self) -> list[Feature]:
        return self.heads[0].telling_features()

    def notes(self) -> list[str]:
        few = f"It learned from fewer than {MIN_TO_CALIBRATE} cases, so its confidences are only roughly calibrated."
        return [few] if self.examples < MIN_TO_CALIBRATE else []

    def learned(self) -> dict[str, Any]:
        return {
            "heads": [head.to_data() for head in self.heads],
            "networks": [network.to_data() for network in self.networks],
            "smoother": self.smoother and self.smoother.to_data(),
            "examples": self.examples,
            "layers": self.layers,
        }

    def restore(self, learned: dict[str, Any]) -> None:
        self.heads, self.examples = [Head.from_data(head) for head in learned["heads"]], learned["examples"]
        self.networks = [Network.from_data(network) for network in learned.get("networks", ())]
        self.layers = tuple(learned.get("layers", ()))
        self.smoother = learned["smoother"] and Smoother.from_data(learned["smoother"])

    def _head(self, rows: Rows, truths: Truths, keys: Sequence[str]) -> tuple[Head, Floats]:
        """With an opinion on every case, from weights that did not see its label."""
        known = np.array([bool(truth) for truth in truths])
        own, documents = list(filter(None, truths)), list(compress(keys, known))
        head, held_out = Head.train(rows.only(known), own, documents, **self.penalties)
        opinions = np.empty((len(truths), len(head.labels)))
        opinions[known], opinions[~known] = held_out, head.probabilities(rows.only(~known))
        return head, opinions

    def _fit_networks(self, sheets: Sequence[Sheet]) -> list[Floats]:
        """With an opinion on every case, from the network that did not see its document."""
        places = {key: place for place, key in enumerate(dict.fromkeys(sheet.text.key for sheet in sheets))}
        folds = [places[sheet.text.key] % NETWORKS for sheet in sheets]
        self.networks = trained_networks(sheets, folds, self.seed)
        unseen = (self.opinions([self.networks[fold]], sheet.cases) for sheet, fold in zip(sheets, folds, strict=True))
        return [np.concatenate([*unseen])] if self.networks else []

    def _answers(self, cases: Sequence[Case], rows: Rows, further: list[Floats]) -> list[Answer]:
        if not self.smoother:
            return self.heads[0].answers(rows)
        opinions = np.hstack([head.probabilities(rows) for head in self.heads] + further)
        return self.smoother.head.answers(self.smoother.rows(cases, opinions))


def _chances(networks: Sequence[Network], case: Case, tokens: Sequence[int]) -> Floats:
    """For tokens of this case's sentence."""
    inputs = inputs_of(case.features.parse, case.sentence, tokens)
    return np.mean([network.probabilities(inputs) for network in networks], axis=0)


class Sentences(Encoded):
    task = SENTENCE
    penalties = {"dense_penalty": 3.0, "named_penalty": 20.0}
    words: Floats | None

    def read(self, parse: Parse, topic: str) -> Iterator[Case]:
        return sentence_cases(parse, self.resources)

    def opinions(self, networks: Sequence[Network], cases: Sequence[Case]) -> Floats:
        """Of each word's chances to be in an expression, and in a neutral, a positive and a negative one."""
        chances = (_chances(networks, case, range(case.first, case.last)) for case in cases)
        return np.array([summary(np.column_stack([1 - own[:, 0], own[:, 1:4]])) for own in chances])

    def rows(self, cases: Sequence[Case], *, senses: bool = True) -> Rows:
        rows = super().rows(cases, senses=senses)
        if self.words is None:
            return rows
        return rows._replace(dense={**rows.dense, "how subjective its words sound": pooled(cases, self.words)})

    def fit(self, sheets: Sequence[Sheet]) -> None:
        self.words = word_weights(sheets)
        super().fit(sheets)

    def learned(self) -> dict[str, Any]:
        return super().learned() | {"words": None if self.words is None else self.words.tolist()}

    def restore(self, learned: dict[str, Any]) -> None:
        super().restore(learned)
        self.words = learned["words"] and np.array(learned["words"], dtype=np.float32)


class Clues(Encoded):
    penalties = {"dense_penalty": 3.0, "named_penalty": 15.0}

    def __init__(self, resources: Resources, *, seed: int = 0) -> None:
        super().__init__(resources, seed=seed)
        self.reader = Reader(resources)

    def read(self, parse: Parse, topic: str) -> Iterator[Case]:
        return clue_cases(parse, topic, self.reader)

    def opinions(self, networks: Sequence[Network], cases: Sequence[Case]) -> Floats:
        sentences = (list(own) for _, own in groupby(cases, key=lambda case: case.sentence))
        return np.concatenate([_chances(networks, own[0], [case.first for case in own]) for own in sentences])

    def notes(self) -> list[str]:
        return self.reader.notes() + super().notes()


class ClueUses(Clues):
    task = EXPRESSION


class Polarities(Clues):
    task = POLARITY

    def side_truths(self, sheets: Sequence[Sheet]) -> list[Truths]:
        """Positive against negative alone is a simpler line to draw."""
        return [[truth if truth in (POSITIVE, NEGATIVE) else None for sheet in sheets for truth in sheet.truths]]
