"""A small corpus in which "pain" has two senses, and a lexicon of three clues."""

import pytest

from classifiers.models import ModelVersion
from tests.classifiers.examples import tagged_records

CLUES = """\
type=strongsubj word1=pain pos1=noun stemmed1=y
type=strongsubj word1=absurd pos1=adj stemmed1=n
type=weaksubj word1=perhaps pos1=anypos stemmed1=n
"""


@pytest.fixture
def clues(project, command, tmp_path):
    (path := tmp_path / "clues.tff").write_text(CLUES)
    command("import_lexicon", "lab/clues", path)
    return project.lexicons.get(name="clues")


@pytest.fixture
def tagged(load):
    return load(tagged_records(), corpus="tagged")


@pytest.fixture
def train(command):
    def trained(name, task, corpus, *options):
        result = command("train", f"lab/{name}", "--task", task, "--corpus", corpus, *options)
        return ModelVersion.objects.get(name=name, version=result["version"])

    return trained


@pytest.fixture
def swsd(tagged, train):
    return train("swsd", "sense", "tagged", "--method", "paper")


@pytest.fixture
def news(load):
    """By the rules: subjective, undecided (labelled subjective), objective, subjective (labelled objective)."""
    labels = {
        "It is absurd, absurd.": "subjective",
        "It is absurd.": "subjective",
        "It passed on Monday.": "objective",
        "The pain in her knee and the pain in her hip eased after surgery.": "objective",
    }
    return load(
        {
            "text": text,
            "subsets": [label],
            "annotations": [{"type": "sentence", "start": 0, "end": len(text), "attributes": {"subjectivity": label}}],
        }
        for text, label in labels.items()
    )


@pytest.fixture
def rules(news, clues, train):
    return train("rules", "sentence", "news", "--method", "rules", "--lexicon", "clues")


@pytest.fixture
def aware(news, clues, swsd, train):
    return train("aware", "sentence", "news", "--method", "rules", "--lexicon", "clues", "--swsd", "swsd")
