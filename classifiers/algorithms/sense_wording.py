"""The features of SWSD in words that a user can read."""

from collections.abc import Iterable, Mapping

from corpora.records import SUBJECTIVE

REASONS = 3
KINDS = {
    "CW": "the form",
    "CP": "the tag",
    "HNP": "head noun",
    "NB": "noun before",
    "VB": "verb before",
    "NA": "noun after",
    "VA": "verb after",
    "SK": "keyword",
}


def in_words(feature: str) -> str:
    kind, _, value = feature.partition("=")
    if kind in KINDS:
        return f"{KINDS[kind]} “{value}”"
    offset, _, tagged = kind.removeprefix("CF").partition(":")
    return f"{'the tag ' * bool(tagged)}“{value}” {offset[1:]} to the {'left' if offset[0] == '-' else 'right'}"


def reason_for(label: str, features: Iterable[str], weights: Mapping[str, float]) -> str:
    """Positive weights speak for subjective."""
    sign = 1 if label == SUBJECTIVE else -1
    support = sorted((-weight, name) for name in features if (weight := sign * weights.get(name, 0)) > 0)
    named = "; ".join(in_words(name) for _, name in support[:REASONS])
    return f"For {label}: {named}." if named else f"Too little speaks against {label}."
