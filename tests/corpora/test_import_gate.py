"""Importing GATE's XML."""

from collections import Counter
from zipfile import ZipFile

import pytest

from corpora.models import Document
from subjsite.errors import Refusal
from tests.corpora.test_import_text import folder_of, read

# As Java counts them, the emoji and the line end take two units each.
TEXT = '<Node id="0"/>😀 We<Node id="5"/>\r\n<Node id="7"/>fear<Node id="11"/> A &amp; B.<Node id="18"/>'


def features(values):
    return "".join(f"<Feature><Name>{name}</Name><Value>{value}</Value></Feature>" for name, value in values.items())


def span(kind, start, end, values=None):
    return f'\n<Annotation Type="{kind}" StartNode="{start}" EndNode="{end}">{features(values or {})}</Annotation>'


def document(sets, text=TEXT):
    body = "".join(f'<AnnotationSet Name="{name}">{"".join(spans)}</AnnotationSet>' for name, spans in sets.items())
    about = f"<GateDocumentFeatures>{features({'source': 'wire'})}</GateDocumentFeatures>"
    content = f"<GateDocument>{about}<TextWithNodes>{text}</TextWithNodes>{body}</GateDocument>"
    return content.replace(' Name=""', "")


def test_each_set_is_a_layer_with_its_spans_on_their_words(command, project, tmp_path):
    fear = span("direct-subjective", 7, 11, {"nested-source": "we", "polarity": "negative"})
    sets = {
        "": [span("Token", 7, 11), span("Sentence", 0, 18)],
        "Original markups": [span("paragraph", 0, 18)],
        "Key": [fear, span("agent", 0, 5, {"id": "we"})],
        "second": [span("agent", 7, 7, {"id": "we"}), fear],
    }
    folder = folder_of(tmp_path / "gate", {"one.xml": document(sets), "one.txt": "The source.", "a.json": "{}"})
    result = command("import_corpus", "lab/gate", folder, "--no-analyse")
    one = Document.objects.get()
    assert (one.name, one.text, one.metadata) == ("one", "😀 We\nfear A & B.", {"source": "wire"})
    assert (one.sentences, one.completions.count()) == ([[0, 16]], 2)
    words = {a.pk: one.text[a.start : a.end] for a in one.annotations.all()}
    linked = one.annotations.filter(type="direct-subjective")
    assert {(a.layer.name, words[a.pk], words[a.links["nested-source"][0]]) for a in linked} == {
        ("gold", "fear", "😀 We"),
        ("second", "fear", ""),
    }
    assert all(word in " ".join(result["warnings"]) for word in ("Token", "Original markups", "one.txt", "“Key”"))


@pytest.mark.parametrize(
    ("names", "finished"), [([""], {"gold": True}), (["", "first"], {"default": False, "first": True})]
)
def test_the_default_set_is_gold_only_by_itself(tmp_path, names, finished):
    [record], _ = read(folder_of(tmp_path, {"a.xml": document({name: [span("agent", 0, 5)] for name in names})}))
    assert {name: bool(layer.completed) for name, layer in record.layers.items()} == finished


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (document({"": [span("agent", 0, 6)]}), "a.xml, line 3: .*EndNode is “6”"),
        (document({"": [span("agent", 5, 0)]}), "a.xml, line 3: .*comes before"),
        (document({"": [span("", 0, 5)]}), "a.xml, line 3: A type must be a name"),
        (document({}, text=" "), "a.xml: The text is empty"),
        (document({})[:-9], "a.xml, line 2: The XML cannot be read"),
        ("<GateDocument/>", "a.xml: It has no TextWithNodes"),
    ],
    ids=["node", "order", "type", "text", "truncated", "bare"],
)
def test_a_damaged_file_is_refused_with_the_place_and_the_cause(tmp_path, content, message):
    with pytest.raises(Refusal, match=message):
        read(folder_of(tmp_path, {"a.xml": content}))


def test_mpqa_3_says_the_same_in_gates_files_as_in_its_own(real_data, tmp_path):
    def gold(record):
        spans = {draft.id: draft for draft in record.annotations if draft.layer == "gold"}
        return Counter(
            (
                (d.type, d.start, d.end, *sorted(d.attributes.items())),
                frozenset((slot, *((spans[i].start, spans[i].end) for i in ids)) for slot, ids in d.links.items()),
            )
            for d in spans.values()
        )

    sample = real_data / "mpqa/mpqa-3.0-sample.zip"
    ZipFile(sample).extractall(tmp_path)
    native, in_gate = read(sample)[0], read(tmp_path / "database.mpqa.3.0/gate_anns")[0]
    assert len(native) == 8
    for own, twin in zip(native, in_gate, strict=True):
        assert (own.name, own.sentences) == (twin.name, twin.sentences)
        assert all(a == b or b == "?" for a, b in zip(own.text, twin.text, strict=True))  # GATE's copy lost accents
    # The corpus's two copies of one document differ: its XML has ten more annotations.
    differing = {
        own.name: gold(twin).total() - gold(own).total()
        for own, twin in zip(native, in_gate, strict=True)
        if gold(own) != gold(twin)
    }
    assert differing == {"20011210/20.21.48-16389": 10}
