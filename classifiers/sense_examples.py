"""Reading a corpus's sense tags as the examples that SWSD learns from and is scored on."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import QuerySet

from classifiers.algorithms.allwords.model import AllWords, vector_at
from classifiers.algorithms.resources import Senses
from classifiers.algorithms.sense_features import use_at
from classifiers.algorithms.swsd import Example
from classifiers.scoring import SEEN
from corpora.analysis import ensure_analysed, parses_of
from corpora.models import Document
from corpora.records import Span
from corpora.reference import DISPUTED, Reference
from corpora.text.parse import Parse
from lexicon.senses.collapsing import Fate, Tag, collapse, without_unambiguous
from lexicon.senses.labelling import labels_in
from lexicon.senses.tags import read_tags
from subjsite.database import batched
from subjsite.jobs.running import Run

NOT_COVERED = "tags of words that the model does not cover"
SENSE_BATCH = 50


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
