from corpora.text.parser import parse_texts
from corpora.text.segments import segments

S, O = "subjective", "objective"  # noqa: E741
PEOPLE = ("boss", "lawyer", "landlord", "cousin", "teacher", "neighbour")
JOINTS = ("knee", "hip", "wrist", "ankle", "elbow", "shoulder")
USES = [(f"That {person} is such a pain!", S) for person in PEOPLE]
USES += [(f"The pain in her {joint} eased after surgery.", O) for joint in JOINTS]


def parsed(text, sentences=None):
    return parse_texts([(text, segments(text, sentences))])[0]


def tag(text, label, word="pain"):
    start = text.index(word)
    return {"type": "sense", "start": start, "end": start + len(word), "attributes": {"subjectivity": label}}


def record(text, label, word="pain", **fields):
    return {"text": text, "annotations": [tag(text, label, word)], **fields}


def tagged_records():
    return [record(text, label) for text, label in USES]
