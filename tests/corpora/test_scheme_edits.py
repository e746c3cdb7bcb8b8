import pytest

from corpora.schemes import edits as scheme_edits
from corpora.schemes.built_in import BUILT_IN, mpqa
from corpora.schemes.parts import PROTECTED, Part
from subjsite.accounts.models import BuiltInScheme
from subjsite.errors import Refusal

DIRECT = "direct-subjective"


def test_every_built_in_scheme_is_offered():
    assert list(BUILT_IN) == BuiltInScheme.values


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_built_in_scheme_obeys_the_rules_for_keys_and_has_the_protected_parts(name):
    scheme = BUILT_IN[name]()
    for kind in scheme.types:
        values = [Part(kind.name, a.name, value) for a in kind.attributes for value in a.keys]
        for part in [Part(kind.name), *values, *(Part(kind.name, slot=slot.name) for slot in kind.links)]:
            scheme_edits.configure(scheme, part, key=part.key(scheme))
        assert all(scheme.type(slot.target) for slot in kind.links)
    assert all(part.within(scheme) for part in PROTECTED)


@pytest.mark.parametrize(
    ("part", "key", "reason"),
    [
        (Part("agent"), "A", "one character"),
        (Part("agent"), "ab", "one character"),
        (Part("agent"), "j", "The editor uses"),
        (Part("agent"), "d", "stands for direct-subjective"),
        (Part(DIRECT, "intensity", "low"), "p", "polarity › positive"),
        (Part(DIRECT, "intensity", "low"), "s", "nested-source"),
        (Part(DIRECT, slot="nested-source"), "1", "intensity › low"),
        (Part(DIRECT, "intensity"), "z", "cannot be set"),
    ],
)
def test_a_key_that_would_be_ambiguous_is_refused(part, key, reason):
    with pytest.raises(Refusal, match=reason):
        scheme_edits.configure(mpqa(), part, key=key)


def test_a_value_may_share_its_key_with_a_type_and_keeps_it_when_renamed():
    scheme = mpqa()
    scheme_edits.configure(scheme, Part(DIRECT, "intensity", "low"), key="d")
    scheme_edits.rename(scheme, Part(DIRECT, "intensity", "low"), "weak")
    intensity = scheme.type(DIRECT).attribute("intensity")
    assert (intensity.values[0], intensity.keys["weak"], "low" in intensity.keys) == ("weak", "d", False)


@pytest.mark.parametrize("part", sorted(PROTECTED, key=str), ids=str)
def test_what_training_relies_on_cannot_be_renamed_or_deleted(part):
    with pytest.raises(Refusal, match="rely on"):
        scheme_edits.rename(mpqa(), part, "other")
    with pytest.raises(Refusal, match="rely on"):
        scheme_edits.delete(mpqa(), part)


def test_sentence_labels_gain_no_third_value_by_adding_or_by_merging():
    with pytest.raises(Refusal, match="takes no more"):
        scheme_edits.add(mpqa(), Part("sentence", "subjectivity", "unsure"))
    with pytest.raises(Refusal, match="rely on"):
        scheme_edits.merge(mpqa(), Part("agent"), "sentence")


def test_a_merged_type_allows_all_that_either_did_under_its_own_keys():
    scheme = mpqa()
    scheme_edits.merge(scheme, Part("attitude"), DIRECT)
    merged = scheme.type(DIRECT)
    assert "low-medium" in merged.attribute("intensity").values
    assert merged.attribute("attitude-type").keys == {}
    assert (merged.slot("target-link").key, merged.slot("attitude-link").target) == ("", DIRECT)


def test_attributes_of_different_kinds_merge_into_free_text():
    scheme = mpqa()
    scheme_edits.merge(scheme, Part("agent", "id"), "agent-uncertain")
    assert [(a.name, a.kind) for a in scheme.type("agent").attributes] == [("agent-uncertain", "text")]
