from collections import defaultdict
from zipfile import ZipFile

from lexicon.senses.names import LABELS, STARTER, Name, starter_senses

PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adverb", "5": "adj"}


def test_each_sense_has_one_line_and_a_label():
    lines = [line for line in STARTER.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    assert len(starter_senses()) == len(lines) - 1
    assert {sense.label for sense in starter_senses().values()} == LABELS.keys()


def test_at_least_150_words_have_both_subjective_and_objective_senses():
    labels = defaultdict(set)
    for name, sense in starter_senses().items():
        labels[name.lemma, sense.pos].add(sense.label)
    assert len({lemma for (lemma, _), own in labels.items() if {"S", "O"} <= own}) >= 150


def test_the_papers_examples_have_the_papers_labels():
    """Fear and a device, a drawback and a haul: Akkaya, Wiebe and Mihalcea (2009), section 2."""
    keys = ["alarm%1:12:00::", "alarm%1:06:00::", "catch%1:07:00::", "catch%1:23:00::"]
    assert [starter_senses()[Name.of(key)].label for key in keys] == ["S", "O", "S", "O"]


def test_each_word_has_exactly_wordnets_senses_and_a_synset_has_one_label(real_data):
    ours = {name.key: (name.lemma, *sense) for name, sense in starter_senses().items() if name.inventory == "wordnet"}
    words = {(lemma, pos) for lemma, pos, _ in ours.values()}
    with ZipFile(real_data / "nltk_data/corpora/wordnet.zip") as archive:
        index = archive.read("wordnet/index.sense").decode().splitlines()
    synsets = {}
    for line in index:
        lemma, _, rest = line.partition("%")
        if (lemma, PARTS[rest[0]]) in words:
            key, offset, *_ = line.split()
            synsets[key] = PARTS[rest[0]], offset
    assert ours.keys() == synsets.keys()
    assert len({(synset, ours[key][2]) for key, synset in synsets.items()}) == len(set(synsets.values()))
