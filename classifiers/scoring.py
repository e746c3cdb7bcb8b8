"""Running a model against a corpus's reference labels."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from django.db.models import QuerySet

from classifiers.algorithms import learning
from classifiers.algorithms.allwords.model import AllWords, vector_at
from classifiers.algorithms.learning import Learner
from classifiers.algorithms.resources import Senses
from classifiers.algorithms.scores import LABELS, Tally, calibration_error
from classifiers.algorithms.sense_features import use_at
from classifiers.algorithms.spans.scores import score_spans
from classifiers.algorithms.swsd import Example, Outcome, word_names
from classifiers.algorithms.tasks import LABELS_OF, SPAN_TYPES, SPANS, Text
from classifiers.cases import ScoredCase
from corpora.analysis import ensure_analysed, parses_of
from corpora.models import Document
from corpora.records import SUBJECTIVE, Span
from corpora.reference import DISPUTED, Reference
from corpora.text.parse import Parse
from lexicon.senses.collapsing import Fate, Tag, collapse, without_unambiguous
from lexicon.senses.labelling import labels_in
from lexicon.senses.tags import read_tags
from subjsite.database import batched
from subjsite.jobs.running import Run
from subjsite.wording import counted

SEEN = "documents whose text the model saw in training"
NOT_COVERED = "tags of words that the model does not cover"
SENSE_BATCH = 50


class Scored(NamedTuple):
    scores: dict[str, Any] | None
    cases: list[ScoredCase]


def unseen(texts: Iterable[Text], seen: frozenset[str], reference: Reference) -> Iterator[Text]:
    for text in texts:
        if text.key in seen:
            reference.left_out[SEEN] += 1
        else:
            yield text


def sense_examples(
    run: Run,
    reference: Reference,
    documents: QuerySet[Document],
    seen: frozenset[str] = frozenset(),
    model: Senses | None = None,
) -> list[Example]:
    """The tags that collapse to subjective or objective: of the model's words, or else of the words that have both."""
    tagged, labels = read_tags(reference, documents), labels_in(run.job.project)
    fates = {tag: collapse(tag, labels) for tag in tagged.places}
    unnamed = {
        place.document for tag, fate in fates.items() if fate.label for place in tagged.places[tag]
    } & tagged.unparsed
    if model is None:
        fates = without_unambiguous(fates)
    else:
        uncovered = [tag for tag, fate in fates.items() if fate.label and not model.covers(tag.word, tag.pos)]
        fates |= dict.fromkeys(uncovered, Fate(reason=NOT_COVERED))
    usable = defaultdict(list)
    for tag, places in tagged.places.items():
        if reason := fates[tag].reason:
            reference.left_out[reason] += len(places)
        else:
            for place in places:
                usable[place.document].append((place.span, tag))
    # If anything needs parsing, the job starts again afterwards, and then every tag's word is known.
    ensure_analysed(
        run, *(documents.filter(pk__in=ids) for ids in batched(sorted({*usable, *unnamed}), 10_000)), until=0.6
    )
    examples: list[Example] = []
    corpora = dict(run.job.project.corpora.values_list("pk", "name"))
    for done, ids in enumerate(batched(sorted(usable), SENSE_BATCH)):
        run.progress(0.6 + 0.1 * done * SENSE_BATCH / len(usable), "Reading the tags")
        for document, parse in parses_of(ids):
            if document.text_hash in seen:
                reference.left_out[SEEN] += 1
            else:
                corpus = corpora[document.corpus_id]
                for example, token in _examples(
                    document, corpus, parse, usable[document.pk], fates, reference.left_out
                ):
                    vector = vector_at(parse, token) if isinstance(model, AllWords) else None
                    examples.append(example._replace(vector=vector))
    return examples


def _examples(
    document: Document,
    corpus: str,
    parse: Parse,
    tags: list[tuple[Span, Tag]],
    fates: dict[Tag, Fate],
    left_out: Counter[str],
) -> Iterator[tuple[Example, int]]:
    by_token = defaultdict(list)  # tags whose ends differ a little are still one use of the word
    for span, tag in sorted(tags):
        if (token := parse.token_at(*span)) is None:
            left_out["tags that lie on no word of a sentence"] += 1
        else:
            by_token[token].append(tag)
    for token, own in by_token.items():
        if len({fates[tag].label for tag in own}) > 1:
            left_out[DISPUTED] += 1
            continue
        use, keys = use_at(parse, token)._replace(word=own[0].word), {tag.key for tag in own} - {""}
        key, by_model = keys.pop() if len(keys) == 1 else "", all(fates[tag].by_model for tag in own)
        place = document.pk, parse.starts[token], parse.ends[token]
        yield Example(use, fates[own[0]].label, document.text_hash, key, by_model, place, own[0].pos, corpus), token


def score_senses(outcomes: Iterable[Outcome]) -> dict[str, Any] | None:
    """Micro-averaged, and for each word. The baseline answers each word's commonest label among these cases.

    The commonest label in training would not do: holding out a balanced word's cases tips it to the other label.
    """
    model, words = Tally(), defaultdict[str, Counter[str]](Counter)
    outcomes = list(outcomes)
    names = word_names([example for example, *_ in outcomes])
    for word, ((_, truth, document, *_), answer, _) in zip(names, outcomes, strict=True):
        model.add(document, truth, answer)
        words[word].update({"instances": 1, truth: 1, "right": int(answer == truth)})
    if not model:
        return None
    majority = {word: max(counts[label] for label in LABELS) for word, counts in words.items()}
    by_word = [
        {
            "word": word,
            "instances": counts["instances"],
            "subjective": counts[SUBJECTIVE],
            "accuracy": counts["right"] / counts["instances"],
            "baseline": majority[word] / counts["instances"],
        }
        for word, counts in sorted(words.items())
    ]
    return model.scores() | {"baseline": sum(majority.values()) / len(model), "words": by_word}


def scored_senses(outcomes: Sequence[Outcome]) -> Scored:
    cases = [ScoredCase(*example.place, example.label, answer, confidence) for example, answer, confidence in outcomes]
    return Scored(score_senses(outcomes), cases)


def scored_outcomes(learner: Learner, outcomes: Iterable[learning.Outcome]) -> Scored:
    """The baseline answers the commonest label of these cases. A sense-aware model is scored both ways."""
    if learner.task == SPANS:
        scores, judged = score_spans(outcomes, learner.resources)
        return Scored(scores, [ScoredCase(*own) for own in judged])
    aware, plain, cases = Tally(LABELS_OF[learner.task]), Tally(LABELS_OF[learner.task]), []
    for text, case, truth, answer, _ in outcomes:
        aware.add(text.key, truth, answer.label)
        plain.add(text.key, truth, answer.without_senses or answer.label)
        span = case.span(learner.task, text.parse)
        cases.append(ScoredCase(text.document, *span, truth, answer.label, answer.rounded, answer.without_senses))
    if not cases:
        return Scored(None, [])
    without_senses = plain.scores() if learner.resources.senses else None
    scores = aware.scores() | {"baseline": aware.majority(), "without_senses": without_senses}
    confident = [(case.confidence, case.answer == case.truth) for case in cases if case.confidence is not None]
    return Scored(scores | {"calibration_error": calibration_error(confident) if confident else None}, cases)


def left_out_notes(reference: Reference) -> list[str]:
    return [f"Left out, {reason}: {count:,}." for reason, count in (+reference.left_out).items()]


def score_line(scores: dict[str, Any]) -> str:
    if scores["classes"].keys() == {*SPAN_TYPES}:
        found = [(kind, own) for kind, own in scores["classes"].items() if own["support"]]
        figures = " and ".join(f"{own['f1']:.3f} on {counted(own['support'], f'{kind} span')}" for kind, own in found)
        baselines = " and ".join(f"{own['baseline']['f1']:.3f}" for _, own in found)
        return f"Overlap F1 {figures}, against {baselines} for the lexicon's matches."
    low, high = scores["accuracy_interval"]
    return (
        f"Accuracy {scores['accuracy']:.3f} on {counted(scores['instances'], 'case')} "
        f"(95% interval {low:.3f}–{high:.3f}), against a baseline of {scores['baseline']:.3f}."
    )
