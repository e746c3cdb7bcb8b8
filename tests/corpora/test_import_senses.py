"""Reading Senseval's lexical samples and SemCor."""

import re
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.formats import read_corpus
from corpora.formats.joining import joined
from corpora.formats.report import Report
from corpora.models import Completion, ProjectScheme
from subjsite.errors import Refusal

PROLOG = '<?xml version="1.0" encoding="iso-8859-1" ?>\n<!DOCTYPE corpus SYSTEM "lexical-sample.dtd">\n'
LEXELTS = """<lexelt item="alarm.n">
<instance id="alarm.1" docsrc="wire"><context>
[p] &bquo;The café's &pound;5 &mgr;&rehy;chip &lsqb;sic&rsqb;&equo; [/p]
It caused  <head>alarm</head>in town.
</context></instance>
<instance id="alarm.2"><context>No <head>alarms</head> rang.</context></instance>
</lexelt>
<lexelt item="call.v">
<instance id="call.1"><context>
They <head sats="off.1">called</head> it <sat id="off.1">off</sat>, <sat id="other">at</sat> last.
</context></instance>
</lexelt>"""
SAMPLE = f"{PROLOG}<corpus lang='english'>{LEXELTS}</corpus>"
KEY = "alarm alarm.1\t P alarm%1:12:00:: alarm%1:10:00:: alarm%1:12:00::\ncall call.1 call_off%2:41:00::\n"
SEMCOR = """<contextfile concordance="brown"><context filename="br-z01" paras="yes">
<p pnum="1"><s snum="1">
<wf cmd="done" pos="NNP" lemma="person" wnsn="1" lexsn="1:03:00::" pn="person">Ann_Lee</wf>
<wf cmd="ignore" pos="MD">can</wf><wf cmd="ignore" pos="RB">n't</wf>
<wf cmd="done" pos="VB" lemma="give_up" wnsn="1;0" lexsn="2:40:00::;2:41:09::">give</wf>
<wf cmd="ignore" pos="PRP">it</wf><wf cmd="ignore" dc="-2" pos="RB">up</wf><punc>.</punc>
</s><s snum="2"><punc>``</punc>
<wf cmd="done" pos="JJ" lemma="next" wnsn="1" lexsn="5:00:00:succeeding(a):00">Next</wf><punc>''</punc></s></p>
<p pnum="2"><s snum="3"><wf cmd="tag" pos="NN">Rain</wf><punc>!</punc></s></p>
</context></contextfile>"""


@pytest.fixture
def read(tmp_path):
    def records(contents):
        (folder := tmp_path / str(len(list(tmp_path.iterdir())))).mkdir()
        for name, content in contents.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        found = list(read_corpus(folder, report := Report()))
        return found, " ".join(report.warnings())

    return records


def words(record):
    return [[record.text[s:e] for s, e in [(tag.start, tag.end), *tag.fragments]] for tag in record.annotations]


def test_an_instance_is_a_document_with_the_keys_answers_on_its_head(read):
    (alarm, untagged, call), warnings = read({"s.xml": SAMPLE.encode("latin-1"), "s.key": KEY + "art art.9 U\n"})
    assert (alarm.name, alarm.text) == ("alarm.1", "“The café's £5 μ-chip [sic]”\nIt caused alarm in town.")
    assert alarm.metadata == {"sense_inventory": "wordnet", "lexelt": "alarm.n", "docsrc": "wire"}
    key = "alarm%1:12:00:: alarm%1:10:00:: P"
    assert alarm.annotations[0].attributes == {"key": key, "lemma": "alarm", "pos": "noun"}
    assert (words(alarm), words(untagged), words(call)) == ([["alarm"]], [], [["called", "off"]])
    assert "imported untagged: 1 (alarm.2)" in warnings
    assert "no instance has their id: 1 (art.9)" in warnings


@pytest.mark.parametrize(
    "contents",
    [
        {"s.xml": SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"), "key": KEY.replace("\n", "\r\n\r\n")},
        {"s.xml": SAMPLE.replace("iso-8859-1", "utf-16").encode("utf-16"), "s.KEY": KEY.encode("utf-16")},
        {"s.train": LEXELTS, "s.train.key": KEY.replace("::\n", "::/0.5 !! sure\n"), "README": "About it."},
        {"s.xml": SAMPLE, "s.key": KEY * 2, "lexical-sample.dtd": '<!ENTITY pound "[pound]">'},
    ],
    ids=["windows", "utf-16", "no-root", "with-dtd"],
)
def test_a_sample_saved_another_way_gives_the_same_documents(read, contents):
    assert read(contents)[0] == read({"s.xml": SAMPLE, "s.key": KEY})[0]


def test_answers_may_stand_in_the_xml_and_the_text_may_be_tokenised(read):
    tokens = " ".join(f'<wf pos="X">{token}</wf>' for token in ("``", "r", "&", "d", "isn", "'t"))
    (record,), _ = read(
        {
            "hard.pos": '<corpus><lexelt item="hard-a"><instance id="h 1"><answer senseid="HARD1"/>'
            f'<answer senseid="HARD2"/><context>\n {tokens} <head> <wf pos="JJ">hard</wf></head> FRASL <wf>easy</wf>'
            " <wf>.</wf> <wf>''</wf>\n <wf>no</wf>\n</context></instance></lexelt></corpus>"
        }
    )
    assert (record.text, words(record)) == ("“r & d isn't hard/easy.”\nno", [["hard"]])
    assert record.annotations[0].attributes == {"key": "HARD1 HARD2", "lemma": "hard", "pos": "adj"}
    assert record.metadata["sense_inventory"] == "senseval"


def test_an_outside_entity_is_not_read(read, tmp_path):
    (outside := tmp_path / "outside.txt").write_text("private")
    prolog = f'<!DOCTYPE corpus [<!ENTITY outside SYSTEM "{outside.as_uri()}">]>'
    (_, record, _), warnings = read({"s.xml": f"{prolog}<corpus>{LEXELTS.replace('rang', '&outside;')}</corpus>"})
    assert record.text == "No alarms [outside]."
    assert "no known character" in warnings


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"s.key": KEY}, "Import its XML file and its key together"),
        ({"s.xml": SAMPLE[: SAMPLE.index("rang")]}, "s.xml, line 8: The XML cannot be read"),
        ({"s.xml": SAMPLE, "s.key": "alarm.1 U\n"}, "s.key, line 1: A key's line needs"),
        ({"s.xml": SAMPLE, "s.key": KEY + "call call.1 U\n"}, "s.key, line 3: call.1 already has other answers"),
        ({"s.xml": SAMPLE.replace(' id="alarm.2"', "")}, "s.xml, line 8: The instance lacks an id"),
        ({"br.xml": SEMCOR[:300]}, "br.xml, line 5: The XML cannot be read"),
    ],
    ids=range(6),
)
def test_a_damaged_file_is_refused_with_its_place(read, contents, message):
    with pytest.raises(Refusal, match=message):
        read(contents)


def test_semcor_keeps_its_sentences_phrases_and_several_senses(read):
    (record,), warnings = read({"brown1/br-z01.xml": SEMCOR, "README": "About it."})
    assert (record.name, record.subsets, record.metadata) == ("br-z01", ["brown1"], {"sense_inventory": "wordnet"})
    assert record.text == "Ann Lee can't give it up. “Next”\n\nRain!"
    assert record.sentences == [(0, 25), (26, 32), (34, 39)]
    assert words(record) == [["Ann Lee"], ["give", "up"], ["Next"]]
    assert [tag.attributes for tag in record.annotations[1:]] == [
        {"key": "give_up%2:40:00:: give_up%2:41:09::", "lemma": "give_up", "pos": "verb"},
        {"key": "next%5:00:00:succeeding:00", "lemma": "next", "pos": "adj"},
    ]
    assert "WordNet 3.0 lacks, and that kept their older key: 1 (brown1/br-z01.xml, line 5)" in warnings


def test_sense_tags_complete_no_document_and_make_no_list_of_choices(command, project, tmp_path):
    (tmp_path / "br-z01.xml").write_text(SEMCOR)
    result = command("import_corpus", "lab/semcor", tmp_path / "br-z01.xml", "--no-analyse")
    assert (result["format"], result["annotations"], Completion.objects.count()) == ("semcor", 3, 0)
    sense = ProjectScheme.of(project.pk).type("sense")
    assert [sense.attribute(name).kind for name in ("key", "lemma", "pos")] == ["text", "text", "choice"]


def test_what_a_tokeniser_cut_is_joined_again():
    tokens = 'the u . s . paid $ 1 , 000 ( 8 . 5 % ) , " a lot " .'
    assert joined(tokens.split())[0] == 'the u.s. paid $1,000 (8.5%), "a lot".'


@given(st.lists(st.sampled_from(["a", "😀", "1", "000", ".", ",", '"', "(", "'s", "$", "e\u0301"])), st.integers(0, 9))
def test_each_joined_token_lies_at_its_span(tokens, offset):
    text, spans = joined(tokens, offset)
    assert [text[start - offset : end - offset] for start, end in spans] == tokens


def test_senseval_2_has_its_keys_answers_on_its_heads(real_data):
    folder = real_data / "senseval-2"
    records = list(read_corpus(folder, Report()))
    lines = map(str.split, (folder / "Senseval2.key").read_text().replace("(p)", "").splitlines())
    answers = {record.name: set(record.annotations[0].attributes["key"].split()) for record in records}
    assert answers == {name: set(senses) for _, name, *senses in lines}
    heads = re.findall("<head.*?>(.*?)</head>", (folder / "eng-lex-samp.evaluation.xml").read_text("latin-1"))
    assert [words(record)[0][0] for record in records] == heads


def test_a_semcor_file_reads_as_nltk_reads_it(real_data, tmp_path, monkeypatch):
    import nltk

    name = "semcor/brown1/tagfiles/br-a01.xml"
    with ZipFile(real_data / "nltk_data/corpora/semcor.zip") as archive:
        archive.extract(name, tmp_path)
    (record,) = read_corpus(tmp_path, Report())
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    chunks = list(nltk.corpus.SemcorCorpusReader(str(tmp_path), [name], wordnet=None).tagged_sents(tag="sem"))
    assert len(record.sentences) == len(chunks)
    tagged = [chunk for sentence in chunks for chunk in sentence if "." in str(getattr(chunk, "_label", ""))]
    assert [parts[0] for parts in words(record)] == [" ".join(chunk.leaves()) for chunk in tagged]
