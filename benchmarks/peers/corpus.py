"""The seeded corpus that every tool is given."""

import random
from collections.abc import Iterator
from typing import Any

Data = dict[str, Any]
SPANS = 20
LABELS = ["direct-subjective", "expressive-subjectivity", "objective-speech", "agent", "target"]
ATTRS = {
    "polarity": ["positive", "negative", "neutral", "both"],
    "intensity": ["low", "medium", "high", "extreme"],
    "attitude": ["sentiment", "arguing", "speculation"],
}
RARE, COMMON, ABSENT = "quixotic", "government", "zzyzx"
WORDS = """the of and to a in that is was he for it with as his on be at by had not are but from or have an
they which one you were her all she there would their we him been has when who will more no if out so said
what up its about into than them can only other new some could time these two may then do first any now such
government minister report election people country officials policy president council market agreement
criticized praised feared hoped denounced welcomed believes insists warned claimed condemned supported
outrageous wonderful terrible fair unjust brilliant reckless alarming hopeful corrupt honest absurd deeply
clearly hardly extremely perhaps surely decision proposal crisis economy reform protest rights leaders
opposition spokesman statement yesterday region talks public committee analysts workers budget court""".split()  # noqa: SIM905


def corpus(n: int, seed: int = 1) -> Iterator[Data]:
    """n documents of about 2.5 KB, each with 20 disjoint spans. RARE is in every 100th document."""
    rng, weights = random.Random(seed), [1 / (i + 10) for i in range(len(WORDS))]
    for i in range(n):
        tokens, pos = [], 0
        while pos < 2460:
            words = rng.choices(WORDS, weights, k=rng.randint(8, 24))
            if not tokens and i % 100 == 0:
                words[3] = RARE
            words[0], words[-1] = words[0].capitalize(), words[-1] + "."
            for w in words:
                tokens.append((w, pos))
                pos += len(w) + 1
        spans = []
        for k in sorted(rng.sample(range(0, len(tokens) - 4, 4), SPANS)):
            word, at = tokens[k + rng.randint(0, 3)]
            spans.append(
                {
                    "start": tokens[k][1],
                    "end": at + len(word),
                    "label": rng.choice(LABELS),
                    "attrs": {a: rng.choice(v) for a, v in ATTRS.items()},
                }
            )
        yield {"text": " ".join(w for w, _ in tokens), "spans": spans}
