"""Subjectivity word sense disambiguation as in Akkaya, Wiebe and Mihalcea (2009): a linear SVM for each word."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple, Self

from classifiers.algorithms.sense_features import Columns, Use, use_at
from classifiers.algorithms.sense_wording import reason_for
from corpora.records import OBJECTIVE, SENSE, SUBJECTIVE, Draft
from corpora.text.parse import Parse

FOLDS = 10
PARSERS_POS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adverb": "ADV"}
TAGS_POS = {parsers: tags for tags, parsers in PARSERS_POS.items()}


class Example(NamedTuple):
    use: Use
    label: str
    document: str  # examples that share this are never on both sides of a fold
    key: str = ""  # its fine sense, or several in order with spaces between; empty if the tag gives none
    by_model: bool = False  # the label comes from a model-labelled sense
    place: tuple[int, int, int] = (0, 0, 0)  # its document's id, and its start and end
    pos: str = ""  # its part of speech, if the tag gives one
    corpus: str = ""
    vector: Any = None  # the word's, in its sentence, for the method that reads it


class Outcome(NamedTuple):
    example: Example
    answer: str
    confidence: float | None = None


def fit_svm(matrix: Any, labels: Sequence[Any]) -> Any:
    """The nearest to Weka's SMO with its defaults, which the paper used. Like that, it takes many classes in pairs."""
    from sklearn.svm import SVC

    return SVC(kernel="linear", C=1).fit(matrix, labels)


@dataclass
class WordModel:
    """A use is subjective if the intercept and the weights of its features sum to 0 or more, as in libsvm."""

    weights: dict[str, float]
    intercept: float
    keywords: list[str]
    pos: list[str]

    @classmethod
    def train(cls, examples: Sequence[Example]) -> Self:
        uses, labels = [example.use for example in examples], [example.label for example in examples]
        # The tag's own if it has one, or one slip of the tagger would stretch an adjective's model over the adverb.
        pos = sorted({PARSERS_POS.get(example.pos, example.use.pos) for example in examples})
        if len(set(labels)) == 1:
            return cls({}, 1.0 if labels[0] == SUBJECTIVE else -1.0, [], pos)
        columns = Columns(uses, labels)
        svm = fit_svm(columns.matrix(uses), [label == SUBJECTIVE for label in labels])
        weights = zip(columns.names, svm.coef_.toarray()[0].tolist(), strict=True)
        kept = {name: weight for name, weight in weights if weight}
        return cls(kept, float(svm.intercept_[0]), columns.keywords, pos)

    def label(self, use: Use) -> str:
        margin = self.intercept + sum(self.weights.get(feature, 0) for feature in use.with_keywords(self.keywords))
        return SUBJECTIVE if margin >= 0 else OBJECTIVE


@dataclass
class SenseModel:
    words: dict[str, WordModel]  # by the names that `word_names` gives

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls({word: WordModel(**model) for word, model in data["words"].items()})

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    def model_of(self, word: str, pos: str) -> WordModel | None:
        return self.words.get(_with_pos(word, pos)) or self.words.get(word)

    def covers(self, word: str, pos: str) -> bool:
        """A model of the noun gives the verb no sense in a text, so it is not scored on the verb's tags."""
        model = self.model_of(word, pos)
        return model is not None and (pos not in PARSERS_POS or PARSERS_POS[pos] in model.pos)

    def sense_at(self, parse: Parse, token: int) -> str | None:
        """None for a word, or a part of speech of it, that the model has no examples of."""
        model = self.model_of(parse.lemmas[token], TAGS_POS.get(parse.pos[token], ""))
        return model.label(use_at(parse, token)) if model and parse.pos[token] in model.pos else None

    def annotate(self, parse: Parse, topic: str = "") -> list[Draft]:
        # By span, because a word that two overlapping sentences share is a token of each.
        senses = {
            (parse.starts[t], parse.ends[t]): {"subjectivity": sense, "reason": self._reason(use_at(parse, t), sense)}
            for t in range(len(parse))
            if (sense := self.sense_at(parse, t))
        }
        return [Draft(SENSE, start, end, attributes) for (start, end), attributes in senses.items()]

    def _reason(self, use: Use, sense: str) -> str:
        model = self.model_of(use.word, TAGS_POS.get(use.pos, ""))
        assert model
        return reason_for(sense, use.with_keywords(model.keywords), model.weights)

    def outcome(self, example: Example) -> Outcome:
        model = self.model_of(example.use.word, example.pos)
        assert model
        return Outcome(example, model.label(example.use))


def word_names(examples: Sequence[Example]) -> list[str]:
    """As in the paper, "fight (noun)" and "fight (verb)" are two words, if all the lemma's tags say which."""
    met = defaultdict(set)
    for example in examples:
        met[example.use.word].add(example.pos)
    split = {word for word, pos in met.items() if len(pos) > 1 and all(pos)}
    return [_with_pos(e.use.word, e.pos) if e.use.word in split else e.use.word for e in examples]


def _with_pos(word: str, pos: str) -> str:
    return f"{word} ({pos})"


def ambiguous_words(examples: Sequence[Example]) -> dict[str, list[Example]]:
    """The examples by word. As in the paper, a word with one label only is left out: it would inflate the scores."""
    by_word = defaultdict(list)
    for word, example in zip(word_names(examples), examples, strict=True):
        by_word[word].append(example)
    return {word: own for word, own in sorted(by_word.items()) if len({example.label for example in own}) > 1}


def word_folds(examples: Sequence[Example], *, seed: int, folds: int = FOLDS) -> Iterator[tuple[list[Example], ...]]:
    """(training, test) pairs of one word's examples, split by document. None, if they are all from one document."""
    from sklearn.model_selection import GroupKFold

    documents = [example.document for example in examples]
    if (folds := min(folds, len(set(documents)))) < 2:
        return
    for sides in GroupKFold(folds, shuffle=True, random_state=seed).split(documents, groups=documents):
        yield tuple([examples[index] for index in side] for side in sides)


def cross_validate(examples: Sequence[Example], *, seed: int, folds: int = FOLDS) -> Iterator[Outcome]:
    for training, test in word_folds(examples, seed=seed, folds=folds):
        model = WordModel.train(training)
        yield from (Outcome(example, model.label(example.use)) for example in test)


def origin_notes(examples: Sequence[Example]) -> list[str]:
    if not (count := sum(example.by_model for example in examples)):
        return []
    return [f"{count:,} of the {len(examples):,} labels are model-labelled: they come from the starter's sense labels."]
