import hashlib
from zipfile import ZipFile

import pytest
from django.core.management import CommandError

from lexicon.senses.names import WORDNET, starter_senses
from lexicon.senses.resources import wordnet as installed
from lexicon.senses.wordnet import Meaning, WordNet
from tests.senses.dictionary import DEVICE, FEELING, VERB, write_wordnet

SEMCOR = """<contextfile><context filename="br-x01"><p><s>
<wf lemma="zorp" lexsn="1:12:00::">Zorp</wf><wf>grew</wf></s></p></context></contextfile>"""


def test_senses_come_commonest_first_with_gloss_examples_and_hypernym(wordnet):
    meanings = WordNet(wordnet).meanings("zorp")
    assert [name.key for name in meanings] == [FEELING, DEVICE, VERB]
    assert meanings["zorp", FEELING] == Meaning(
        "sudden worry", ("her zorp grew",), ("zorp", "cold dread"), "unease (a troubled state)"
    )
    assert WordNet(wordnet).meanings("zor") == {}


def test_wordnet_is_fetched_from_a_mirror_and_a_damaged_copy_is_refused(project, command, tmp_path):
    path = write_wordnet(mirror := tmp_path / "nltk_data" / "mirror")
    content = path.read_bytes()
    (mirror.parent / "index.xml").write_text(
        f'<nltk_data><packages><package id="wordnet" subdir="corpora" url="{path.as_uri()}" size="{len(content)}" '
        f'unzipped_size="1000" unzip="0" checksum="{hashlib.md5(content).hexdigest()}" '
        f'sha256_checksum="{hashlib.sha256(content).hexdigest()}"/></packages></nltk_data>'
    )
    path.write_bytes(content[:-10])
    with pytest.raises(CommandError, match="WordNet could not be fetched"):
        command("add_senses", "lab", "wordnet")
    assert installed() is None
    path.write_bytes(content)
    command("add_senses", "lab", "wordnet")
    assert len(installed().names("zorp")) == 3


def test_semcor_becomes_a_corpus_that_is_not_parsed(project, manager, browse_as, work, wordnet):
    with ZipFile(wordnet.with_name("semcor.zip"), "w") as archive:
        archive.writestr("semcor/brown1/tagfiles/br-x01.xml", SEMCOR)
    browse_as(manager).post("/projects/lab/senses/resources/", {"resource": "semcor"})
    work()
    document = project.corpora.get(name="semcor").documents.get(analysis=None)
    assert document.annotations.get().attributes["key"] == FEELING


def test_a_damaged_wordnet_stops_no_page_and_adding_it_names_the_file(viewer, browse_as, command, wordnet):
    wordnet.write_bytes(b"PK")
    assert "Without WordNet" in browse_as(viewer).get("/projects/lab/senses/").text
    with pytest.raises(CommandError, match=r"corpora.wordnet\.zip: The zip is truncated or damaged"):
        command("add_senses", "lab", "wordnet")


@pytest.mark.long
@pytest.mark.filterwarnings("ignore:The multilingual functions")
def test_the_starters_words_have_the_senses_that_nltk_reads(real_data, monkeypatch):
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    monkeypatch.setenv("NLTK_DATA", str(root := real_data / "nltk_data"))
    monkeypatch.setattr(nltk.data, "path", [str(root)])
    monkeypatch.setattr(WordNetCorpusReader, "map_wn", lambda _: None)  # it would load WordNet twice more
    theirs = WordNetCorpusReader(nltk.data.find("corpora/wordnet.zip/wordnet/"), None)
    for word in {name.lemma for name in starter_senses() if name.inventory == WORDNET}:
        ours = {name.key: meaning for name, meaning in installed().meanings(word).items()}
        synsets = {lemma.key(): lemma.synset() for lemma in theirs.lemmas(word.replace(" ", "_"))}
        assert ours.keys() == synsets.keys()
        for key, synset in synsets.items():
            assert (ours[key].gloss, list(ours[key].examples)) == (synset.definition(), synset.examples())
            above = synset.similar_tos() if synset.pos() == "s" else synset.hypernyms() + synset.instance_hypernyms()
            assert all(parent.definition() in ours[key].hypernym for parent in above)
