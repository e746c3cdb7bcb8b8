"""Print the figures of docs/accuracy.md. SUBJSITE_TEST_DATA names the folder with the research data."""

import argparse
import os
import statistics
import time
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import django

from benchmarks.experiments import set_up
from benchmarks.quality import manage, own_home, show

if TYPE_CHECKING:
    from classifiers.algorithms.resources import Resources
    from classifiers.algorithms.tasks import Text

METHODS = ["encoder", "paper"]
LEXICONS = ("mpqa", "of-intensifiers", "of-shifters")
TIMED_DOCUMENTS, PARAGRAPH, REPEATS = 40, 5, 9


def report(title: str, scores: dict[str, Any]) -> None:
    show(title, scores)
    print(f"  calibration error {scores['calibration_error']:.3f}", flush=True)


def mpqa_420() -> list["Text"]:
    """Every text may be learned from, and those of the subset `reported` are scored."""
    from classifiers.texts import texts_from
    from corpora.analysis import parses_of
    from corpora.reference import Reference
    from corpora.selection import Selection
    from subjsite.accounts.projects import project_named

    corpora = [project_named("bench").corpora.get(name="mpqa").pk]
    whole, reported = (
        set(Selection(corpora, [name]).documents().values_list("pk", flat=True))
        for name in ("mpqaOriginalSubset", "reported")
    )
    return list(texts_from(Reference(corpora), parses_of(sorted(whole)), whole - reported))


encoded_once = cache(mpqa_420)  # its parses keep their vectors, so nothing that is timed may use it


def resources_from(lexicons: tuple[str, ...] = LEXICONS) -> "Resources":
    from classifiers.texts import resources_of
    from lexicon.lexicons import lexicons_named
    from subjsite.accounts.projects import project_named

    return resources_of(lexicons_named(project_named("bench"), lexicons))


def cross_validated(task: str, lexicons: tuple[str, ...] = LEXICONS) -> None:
    from classifiers.algorithms.learning import cross_validate
    from classifiers.scoring import scored_outcomes
    from classifiers.versions import learner_class

    texts, resources = encoded_once(), resources_from(lexicons)
    for method in METHODS:
        learner = learner_class(task, method)(resources)
        scores = scored_outcomes(learner, cross_validate(learner, [learner.sheet(text) for text in texts])).scores
        report(f"{task} by {method}, with {lexicons[0]}", scores or {})


def spans() -> None:
    from classifiers.algorithms.learning import cross_validate
    from classifiers.algorithms.spans.encoded import EncodedSpans
    from classifiers.commands import class_lines
    from classifiers.scoring import score_line, scored_outcomes

    texts, learner = encoded_once(), EncodedSpans(resources_from())
    scores = scored_outcomes(learner, cross_validate(learner, [learner.sheet(text) for text in texts])).scores or {}
    print(score_line(scores), *class_lines(scores), sep="\n")
    for kind, own in scores["classes"].items():
        for name in ("polarity", "intensity"):
            print(f"  {kind}, {name}: accuracy {own[name]['accuracy']:.3f}, baseline {own[name]['baseline']:.3f}")


def import_checkthat() -> list[str]:
    """The options that train on train and dev."""
    for part in ("train", "dev", "dev_test"):
        file = Path(os.environ["SUBJSITE_TEST_DATA"], f"sentences/checkthat-{part}_en.tsv")
        manage("import_corpus", f"bench/checkthat-{part}", file, "--no-analyse")
    return ["--corpus", "checkthat-train", "--corpus", "checkthat-dev"]


def checkthat() -> None:
    corpora = import_checkthat()
    for method in METHODS:
        manage("train", "bench/checkthat", "--task", "sentence", "--method", method, *corpora)
        report(f"CheckThat! by {method}", manage("evaluate", "bench/checkthat", "--corpus", "checkthat-dev_test"))


def finetuned() -> None:
    """On one fifth of MPQA-420, beside `paper` trained on the same documents, and on CheckThat!."""
    from classifiers.algorithms.learning import outcomes_of
    from classifiers.commands import class_lines, version_at
    from classifiers.scoring import scored_outcomes
    from classifiers.versions import learner_class, load

    tuning = ["--task", "sentence", "--method", "finetuned", "--lexicon", "mpqa"]
    manage("train", "bench/tuned", *tuning, "--corpus", "mpqa", "--subset", "mpqaOriginalSubset", "--epochs", 2)
    texts, resources, seen = mpqa_420(), resources_from(), load(version_at("bench/tuned")).seen
    shared = ["--from", "tuned", "--corpus", "mpqa", "--subset", "reported", *(f"--lexicon={own}" for own in LEXICONS)]
    for task in ("sentence", "expression", "polarity"):
        report(f"{task} by finetuned", manage("train", f"bench/tuned-{task}", "--task", task, *shared)["scores"])
        paper = learner_class(task, "paper")(resources)
        paper.fit([paper.sheet(text) for text in texts if text.key in seen])
        held = [paper.sheet(text) for text in texts if text.scored and text.key not in seen]
        report(f"{task} by paper", scored_outcomes(paper, outcomes_of(paper, held)).scores or {})
    print(*class_lines(manage("train", "bench/tuned-spans", "--task", "spans", *shared)["scores"]), sep="\n")
    manage("train", "bench/checkthat", *tuning, *import_checkthat(), "--epochs", 4, "--no-holdout")
    report("CheckThat! by finetuned", manage("evaluate", "bench/checkthat", "--corpus", "checkthat-dev_test"))


def speed() -> None:
    """Of a sentence model that has every stage, on texts that it was not trained on."""
    from classifiers.algorithms.encoded.learners import Sentences
    from classifiers.applying import Unstored, classify_texts

    texts, learner = mpqa_420(), Sentences(resources_from())
    learner.fit([learner.sheet(text) for text in texts if not text.scored])
    parses, start = [text.parse for text in texts if text.scored][:TIMED_DOCUMENTS], time.process_time()
    sentences = sum(len(learner.annotate(parse)) for parse in parses)
    print(f"{sentences} analysed sentences, {sentences / (time.process_time() - start):.0f} per core-second")
    times = []
    for parse in [parse for parse in parses if len(parse.sentences) >= PARAGRAPH][:REPEATS]:
        start = time.process_time()
        classify_texts(learner, [Unstored(parse.text[: parse.sentences[PARAGRAPH - 1][1]])])
        times.append(time.process_time() - start)
    print(f"A paragraph of {PARAGRAPH} sentences, with its parsing: median {statistics.median(times) * 1000:.0f} ms")


PARTS = {
    **{task: partial(cross_validated, task) for task in ("sentence", "expression", "polarity")},
    "starter": partial(cross_validated, "sentence", ("starter",)),
    "spans": spans,
    "checkthat": checkthat,
    "speed": speed,
    "finetuned": finetuned,  # only with --only, as it needs PyTorch and up to half an hour
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ready", nargs="?", help="a data folder as benchmarks.experiments sets it up, which is copied")
    parser.add_argument("--only", choices=PARTS, action="append", help="a part; it can be given more than once")
    parser.add_argument("--no-paper", action="store_true", help="do not score the papers' methods beside encoder")
    options = parser.parse_args()
    if options.no_paper:
        METHODS.remove("paper")
    with own_home(options.ready) as (data, scratch):
        if not options.ready:
            set_up(data, scratch)
        os.environ["DJANGO_SETTINGS_MODULE"] = "subjsite.settings"
        django.setup()
        for name in options.only or [name for name, part in PARTS.items() if part is not finetuned]:
            PARTS[name]()


if __name__ == "__main__":
    main()
