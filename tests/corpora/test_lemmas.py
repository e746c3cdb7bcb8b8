"""Remembering what spaCy's rules give changes no part of speech and no lemma."""

import random

from corpora.text import lemmas
from corpora.text.lemmas import RULES, Lemmatiser
from corpora.text.parse import normalised
from corpora.text.parser import pipeline

SENTENCES = [
    "There is a saw, and I saw there is none.",
    "It ain't over: we're gonna win, y'all, and you gotta see it.",
    "Let's go! C'mon, he got angry and let it drop.",
    "There's the woman's leaves; she leaves, has left, and is leaving.",
    "It was there",
    "is it gon",
    "na, they've  better\tmeetings than us.",
    "",
]


def test_the_model_has_no_rule_that_reads_more_than_is_remembered():
    for rule in pipeline().get_pipe("attribute_ruler").patterns:
        for pattern in rule["patterns"]:
            assert {key for token in pattern for key in token} <= {"LOWER", "TAG", "DEP", "IS_SPACE"}
            if len(pattern) > 1:
                first, _ = pattern
                assert first.get("DEP") == "expl" or first["LOWER"] in [*lemmas.FIRST_OF_A_PAIR, {"REGEX": "^y'?$"}]


def test_each_token_gets_what_the_whole_pipeline_gives_it(monkeypatch):
    monkeypatch.setattr(lemmas, "MAX_REMEMBERED", 150)
    nlp, rng, words = pipeline(), random.Random(1), " ".join(SENTENCES).split()
    lemmatiser = Lemmatiser(nlp)
    for texts in [SENTENCES, SENTENCES, *([" ".join(rng.choices(words, k=12)) for _ in range(8)] for _ in range(6))]:
        expected = [[(token.pos_, normalised(token.lemma_)) for token in doc] for doc in nlp.pipe(texts)]
        assert lemmatiser.readings(list(nlp.pipe(texts, disable=RULES))) == expected
