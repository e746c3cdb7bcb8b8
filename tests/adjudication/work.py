"""Annotators' work, as records to import."""

TEXT = "Critics denounced the plan. It passed on Monday."


def span(layer, words, type="agent", *, id=None, links=None, **attributes):
    start = TEXT.index(words)
    found = {"layer": layer, "type": type, "start": start, "end": start + len(words), "attributes": attributes}
    return found | ({"id": id} if id else {}) | ({"links": links} if links else {})


def record(*spans, name="wire", finished=("ann", "bob")):
    layers = [
        {
            "name": layer,
            "kind": "gold" if layer == "gold" else "annotator",
            "completed": "2027-01-02T10:00:00Z" if layer in finished else None,
        }
        for layer in sorted({*finished, *(each["layer"] for each in spans)})
    ]
    return {"name": name, "text": TEXT, "sentences": [[0, 27], [28, 48]], "layers": layers, "annotations": list(spans)}


def quarrel(name="wire", people=("ann", "bob")):
    """They agree on “denounced”, whose source is disputed; differ on “the plan”; and one alone marks “passed”."""
    ann, bob = people
    return record(
        span(ann, "Critics", id=1),
        span(bob, "Critic", id=2),
        span(ann, "denounced", "direct-subjective", links={"nested-source": [1]}, polarity="negative"),
        span(bob, "denounced", "direct-subjective", links={"nested-source": [2]}, polarity="negative"),
        span(ann, "the plan", "expressive-subjectivity", polarity="positive"),
        span(bob, "the plan", "expressive-subjectivity", polarity="negative"),
        span(bob, "passed", "objective-speech-event"),
        name=name,
        finished=people,
    )


def gold_of(document):
    """Gold's spans by their words."""
    spans = list(document.annotations.filter(layer__name="gold"))
    by_words = {TEXT[each.start : each.end]: each for each in spans}
    assert len(by_words) == len(spans)
    return by_words
