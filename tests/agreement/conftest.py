import pytest

from tests.agreement.examples import ESE, record, span


@pytest.fixture
def disputed(load, annotator, colleague):
    """Two people, who agree on one span, differ on another's ends and polarity, and differ on a third altogether."""
    denounced = span(8, 17, polarity="negative", intensity="high")
    ours = [denounced, span(49, 60, ESE, polarity="negative", intensity="medium")]
    theirs = [denounced, span(54, 60, ESE, polarity="positive", intensity="high"), span(31, 37, intensity="medium")]
    return load([record("wire-1", annotator=ours, colleague=theirs)])


@pytest.fixture
def measured(load, command):
    """Import records, and return what the command says of them."""

    def run(records, *options):
        return command("agreement", f"lab/{load(records).name}", *options)

    return run
