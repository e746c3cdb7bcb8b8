"""Print the figures of docs/bootstrapping.md. SUBJSITE_TEST_DATA names the folder with the research data."""

import argparse
import os
import re
import resource
import time
from statistics import median
from typing import Any

import django

from benchmarks.quality import LEXICON, figure, import_mpqa, manage, own_home
from classifiers.algorithms.scores import interval

TOPS = (20, 100, 500, 1000)
BETWEEN_RERANKINGS = 10
RIVALS = (
    "child,doctor,farmer,player,soldier,student,teacher,worker",
    "airport,building,city,hospital,office,road,school,village",
    "day,decade,hour,minute,month,morning,week,year",
    "budget,cost,dollar,price,profit,sale,share,tax",
    "book,camera,car,computer,machine,phone,plane,ship",
)
RUNS = {
    "Hybrid": ["--method", "hybrid"],
    "Basilisk": ["--method", "basilisk"],
    "Basilisk, five rivals": ["--method", "basilisk", *(f"--rival={seeds}" for seeds in RIVALS)],
    "Basilisk, as published": ["--method", "basilisk", "--unguarded"],
    "Meta-Bootstrapping": ["--method", "metaboot"],
    "Meta-Bootstrapping, as published": ["--method", "metaboot", "--unguarded"],
    "Meta-Bootstrapping, as published but for the lowest score": ["--method=metaboot", "--unguarded", "--min-score=0"],
}


def bootstrap(*options: object) -> tuple[Any, str]:
    """The command's result with the paper's seeds and no verdicts, and how long it took."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, used = time.perf_counter(), cpu()
    result = manage("bootstrap", "bench/bbc", "bench/mpqa", "--verdicts", "none", *options)
    return result, f"{time.perf_counter() - started:.1f} s, {cpu() - used:.1f} s of CPU"


def show_hits(words: list[str], known: set[str]) -> None:
    for top in sorted({min(top, len(words)) for top in TOPS} - {0}):
        hits = sum(word in known for word in words[:top])
        print(f"  top {top}: {figure(hits / top, interval([(hits, top)]))}")


def compare(known: set[str]) -> None:
    print(f"The first run, which analyses and reads what is new: {bootstrap('--method', 'basilisk', '--words', 1)[1]}")
    for title, options in RUNS.items():
        result, taken = bootstrap(*options, "--words", 2000)
        print(f"{title}: {len(result['candidates'])} nouns in {taken}. Share that the MPQA lexicon has:")
        show_hits([candidate["word"] for candidate in result["candidates"]], known)


def hybrid(known: set[str]) -> None:
    """Each part of speech in full, and then a reviewer who accepts just the nouns that the lexicon has."""
    for pos in ("adj", "verb", "noun"):
        result, taken = bootstrap("--method", "hybrid", "--pos", pos, "--words", 10_000)
        words = [candidate["word"] for candidate in result["candidates"]]
        chance = sum(word in known for word in words) / len(words)
        print(f"Hybrid, {pos}: {len(words)} words in {taken}. The MPQA lexicon has {chance:.3f} of all, and of the")
        show_hits(words, known)

    os.environ["DJANGO_SETTINGS_MODULE"] = "subjsite.settings"
    django.setup()
    from lexicon.bootstrapping.reranking import reranked
    from lexicon.models import BootstrapRun

    run, verdicts, times = BootstrapRun.objects.get(pk=result["run"]), {}, []
    while len(verdicts) < max(TOPS):
        started = time.perf_counter()
        order = reranked(run, verdicts)
        times.append(time.perf_counter() - started)
        verdicts |= {word: "weak" if word[0] in known else "objective" for word in order[:BETWEEN_RERANKINGS]}
    print(f"Hybrid, with simulated verdicts: reranked in {median(times):.3f} s, and {max(times):.3f} s at worst")
    show_hits([word for word, _ in verdicts], known)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ready", nargs="?", help="a data folder with bench/bbc and bench/mpqa, which is copied")
    ready = parser.parse_args().ready
    with own_home(ready) as (data, scratch):
        if not ready:
            import_mpqa(data, scratch)
            manage("import_corpus", "bench/bbc", data / "text/bbc-news.zip", "--no-analyse")
        compare(known := set(re.findall(r"word1=(\S+)", (data / LEXICON).read_text())))
        hybrid(known)


if __name__ == "__main__":
    main()
