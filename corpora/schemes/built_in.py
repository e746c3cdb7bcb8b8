"""The schemes that a project can start from."""

from corpora.records import OBJECTIVE, SENSE, SENTENCE, SUBJECTIVE
from corpora.scheme import COLOURS, AnnotationType, Attribute, Scheme, Slot

ORANGE, VIOLET, BLUE, GREEN, PINK, TEAL, OCHRE, GREY = COLOURS


def _choice(name: str, values: list[str], keys: str = "", *, ordered: bool = False) -> Attribute:
    """The first values get the keys, in order."""
    return Attribute(name, values=list(values), ordered=ordered, keys=dict(zip(values, keys, strict=False)))


def _doubt(name: str) -> Attribute:
    return _choice(f"{name}-uncertain", ["somewhat-uncertain", "very-uncertain"], ordered=True)


def _labels() -> list[AnnotationType]:
    def subjectivity() -> Attribute:
        return _choice("subjectivity", [SUBJECTIVE, OBJECTIVE], "so")

    return [
        AnnotationType(SENTENCE, GREY, attributes=[subjectivity()]),
        AnnotationType(SENSE, OCHRE, "w", attributes=[subjectivity(), Attribute("key", "text")]),
    ]


def mpqa() -> Scheme:
    """MPQA 2.0 (Wiebe, Wilson and Cardie 2005; Wilson 2008)."""
    levels = ["low", "medium", "high", "extreme"]
    signs = ["positive", "negative", "both", "neutral"]
    stances = [f"{kind}-{sign}" for kind in ("sentiment", "arguing", "agree", "intention") for sign in ("pos", "neg")]
    steps = ["low", "low-medium", "medium", "medium-high", "high", "high-extreme", "extreme"]

    def judged() -> list[Attribute]:
        polarity = _choice("polarity", signs + [f"uncertain-{sign}" for sign in signs], "pnb0")
        return [polarity, _choice("intensity", levels, "1234", ordered=True)]

    def event() -> list[Attribute]:
        insubstantial = ["c1", "c2", "c3", "c1,c2", "c1,c3", "c2,c3", "c1,c2,c3"]
        return [_choice("implicit", ["true"], "i"), _choice("insubstantial", insubstantial), _doubt("annotation")]

    def source() -> Slot:
        return Slot("nested-source", "agent", "s")

    def named() -> Attribute:
        return Attribute("id", "text")

    wording = _choice("expression-intensity", ["neutral", *levels], "56789", ordered=True)
    attitude = [
        _choice("attitude-type", [*stances, "speculation", "other-attitude"], "pnyvcxizm0"),
        _choice("intensity", steps, "1234567", ordered=True),
        _choice("inferred", ["yes"]),
        _doubt("attitude"),
        named(),
    ]
    expressions = [
        AnnotationType(
            "direct-subjective",
            ORANGE,
            "d",
            [*judged(), wording, *event(), _doubt("subjective")],
            [source(), Slot("attitude-link", "attitude", "l")],
        ),
        AnnotationType("expressive-subjectivity", VIOLET, "e", [*judged(), _doubt("nested-source")], [source()]),
        AnnotationType("objective-speech-event", BLUE, "o", [*event(), _doubt("objective")], [source()]),
        AnnotationType("agent", GREEN, "a", [named(), _doubt("agent")], [source()]),
        AnnotationType("attitude", PINK, "u", attitude, [Slot("target-link", "target", "l")]),
        AnnotationType("target", TEAL, "t", [named(), _doubt("target")]),
    ]
    return Scheme(expressions + _labels())


def mpqa_light() -> Scheme:
    """MPQA's three kinds of expression with their sources, polarity and intensity, under the same names and keys."""
    kept = ("direct-subjective", "expressive-subjectivity", "objective-speech-event", "agent")
    types = [kind for kind in mpqa().types if kind.name in kept]
    for kind in types:
        kind.attributes = [a for a in kind.attributes if a.name in ("polarity", "intensity", "implicit")]
        kind.links = [slot for slot in kind.links if slot.target in kept]
        if polarity := kind.attribute("polarity"):
            polarity.values = list(polarity.keys)
    return Scheme(types + _labels())


def sentences() -> Scheme:
    return Scheme(_labels())


BUILT_IN = {"mpqa": mpqa, "mpqa-light": mpqa_light, "sentences": sentences}
