import pytest

from classifiers.texts import topic_of
from corpora.records import Record


@pytest.mark.parametrize(
    ("metadata", "topic"),
    [
        ({}, ""),
        ({"topic": "trade", "subset_topic": "kyoto"}, "kyoto"),
        ({"topic": ["trade"]}, "trade"),
        ({"topic": ["war", "trade", "war"]}, "trade, war"),
        ({"topic": 7}, "7"),
    ],
)
def test_a_topic_reads_the_same_however_it_is_stored(metadata, topic):
    assert topic_of(Record("name", "Text.", metadata)) == topic
