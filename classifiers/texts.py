"""Reading what classifiers work on from the database: parsed documents with their labels, and lexicons."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from django.db.models import QuerySet

from classifiers.algorithms.resources import Resources, Senses
from classifiers.algorithms.tasks import Text
from corpora.analysis import each_parse, ensure_analysed
from corpora.models import Document
from corpora.records import SENTENCE, Record
from corpora.reference import Reference
from corpora.text.parse import Parse
from lexicon.clues import Clue
from lexicon.models import Entry, Lexicon, SetMember
from lexicon.word_classes import LEAKED, role_of
from subjsite.jobs.running import Run

TOPIC_KEYS = ("subset_topic", "topic")  # MPQA has both, and the first is the one that Wilson et al. (2005) use


def topic_of(document: Document | Record) -> str:
    """Several values are one topic, whatever their order."""
    topic = next((document.metadata[key] for key in TOPIC_KEYS if document.metadata.get(key)), "")
    return ", ".join(sorted(set(map(str, topic)))) if isinstance(topic, list) else str(topic)


def texts_of(
    run: Run, reference: Reference, documents: QuerySet[Document], *, unscored: Container[int] = (), until: float
) -> Iterator[Text]:
    """`unscored` has the ids of the documents that may be learned from, but not scored."""
    ensure_analysed(run, documents, until=0.8 * until)
    for batch in each_parse(run, documents, "Reading the labels", until=until):
        yield from texts_from(reference, batch, unscored)


def texts_from(
    reference: Reference, parsed: Sequence[tuple[Document, Parse]], unscored: Container[int] = ()
) -> Iterator[Text]:
    sentences = reference.sentence_labels([(document, parse.sentences) for document, parse in parsed])
    expressions = reference.private_states([document.pk for document, _ in parsed])
    for d, parse in parsed:
        yield Text(parse, d.text_hash, d.pk, topic_of(d), sentences[d.pk], expressions.get(d.pk), d.pk not in unscored)


def labelled_texts(
    run: Run, reference: Reference, documents: QuerySet[Document], task: str, *, until: float
) -> Iterator[Text]:
    """Only the texts that have labels for this task. Documents that cannot have any are not parsed."""
    documents = reference.labelled(documents, SENTENCE) if task == SENTENCE else reference.with_expressions(documents)
    for text in texts_of(run, reference, documents, until=until):
        if any(text.sentence_labels or ()) if task == SENTENCE else text.expressions is not None:
            yield text


def resources_of(lexicons: Sequence[Lexicon], senses: Senses | None = None) -> Resources:
    """Only the sets that have a role, and no entry that only OpinionFinder's set from MPQA's training data has."""
    rows = Entry.objects.filter(lexicon__in=lexicons).order_by("pk").values_list("pk", "words", "strength", "polarity")
    clues = {pk: Clue.from_data(*row) for pk, *row in rows}
    sets, names = defaultdict(list), defaultdict(set)
    members = SetMember.objects.filter(set__lexicon__in=lexicons).order_by("entry")
    for entry, name, strength in members.values_list("entry", "set__name", "strength"):
        sets[name].append(clues[entry]._replace(strength=strength))
        names[entry].add(name)
    kept = [clue for pk, clue in clues.items() if clue.strength and names[pk] != {LEAKED}]
    return Resources(kept, {name: sets[name] for name in sorted(sets) if role_of(name)}, senses)
