"""Corpora that others made, against the figures that come with them."""

from collections import Counter

from django.db.models import Count

from corpora.models import Annotation, Corpus, Document
from corpora.reference import Reference
from corpora.selection import filtered

MPQA_COUNTS = {
    "direct-subjective": 12_249,
    "expressive-subjectivity": 10_941,
    "objective-speech-event": 13_411,
    "agent": 11_281,
    "attitude": 8_276,
    "target": 6_735,
}


def cuts_a_word(text, offset):
    return offset > 0 and text[offset - 1 : offset + 1].isalpha()


def test_mpqa_imports_exactly(command, real_data):
    result = command("import_corpus", "lab/mpqa", real_data / "mpqa/mpqa-2.0.zip", "--no-analyse")
    corpus = Corpus.objects.get()
    assert result["documents"] == corpus.documents.count() == 492
    assert sum(map(len, corpus.documents.values_list("sentences", flat=True))) == 12_561
    assert (
        dict(Annotation.objects.filter(type__in=MPQA_COUNTS).values_list("type").annotate(Count("pk"))) == MPQA_COUNTS
    )

    original = list(filtered(corpus, subset="mpqaOriginalSubset"))
    labels = Reference([corpus.pk]).sentence_labels([(document, document.sentences) for document in original])
    assert len(original) == 420
    assert Counter(label for own in labels.values() for label in own) == {"subjective": 4874, "objective": 8960 - 4874}

    beyond_ascii = [document for document in corpus.documents.all() if not document.text.isascii()]
    assert len(beyond_ascii) == 7
    for document in beyond_ascii:
        # Counted in bytes, the offsets would drift into the middle of words.
        spans = [(span.start, span.end) for span in document.annotations.all() if span.start < span.end]
        cut = [span for span in spans if any(cuts_a_word(document.text, offset) for offset in span)]
        assert len(cut) < 0.05 * len(spans), document.name


def test_the_bbc_articles_import_with_their_pound_signs(command, real_data):
    result = command("import_corpus", "lab/bbc", real_data / "text/bbc-news.zip", "--no-analyse")
    assert result["documents"] == 2225
    assert "£15.8m" in Document.objects.get(name="sport/199").text
    assert "Files that are not UTF-8, and were read as windows-1252: 1 (bbc-news/sport/199.txt)." in result["warnings"]
