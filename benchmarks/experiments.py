"""Print the tables of docs/experiments/, and time them. SUBJSITE_TEST_DATA names the folder with the research data."""

import argparse
import os
import time
from pathlib import Path

from benchmarks.quality import LEXICON, import_mpqa, manage, own_home, show
from subjsite.table_files import text_of
from subjsite.tables import Table

LEXICONS = {"mpqa": LEXICON} | {
    f"of-{name}": f"lexicons/opinionfinder-{name}.tff" for name in ("clues", "intensifiers", "shifters")
}
SENSE_CORPORA = {
    "semcor": "nltk_data/corpora/semcor.zip",
    "senseval": "nltk_data/corpora/senseval.zip",
    "senseval-2": "senseval-2",
}
MPQA_420 = ["--corpus", "mpqa", "--subset", "mpqaOriginalSubset", "--scored-subset", "reported"]
EXPERIMENTS = {
    "riloff2003": ["--lexicon=of-clues"],
    "akkaya2009": [
        *(f"--lexicon={name}" for name in ("mpqa", "of-intensifiers", "of-shifters")),
        *(f"--sense-corpus={name}" for name in SENSE_CORPORA),
    ],
}


def set_up(data: Path, scratch: Path) -> None:
    """Ends with everything that the experiments read analysed, which training does on its way."""
    import_mpqa(data, scratch)
    for name, path in LEXICONS.items():
        manage("import_lexicon", f"bench/{name}", data / path)
    for name, path in SENSE_CORPORA.items():
        manage("import_corpus", f"bench/{name}", data / path, "--no-analyse")
    manage("train", "bench/swsd", "--task", "sense", *(f"--corpus={name}" for name in SENSE_CORPORA))
    manage("train", "bench/rules", "--task", "sentence", "--method", "rules", "--corpus", "mpqa")


def experiment(name: str) -> None:
    before, start = os.times(), time.perf_counter()
    result = manage("experiment", "bench", name, *MPQA_420, *EXPERIMENTS[name])
    seconds, after = time.perf_counter() - start, os.times()
    for table in result["tables"]:
        print(*text_of(Table.from_data(table)), sep="\n")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(*result["warnings"], f"{name} took {seconds:.1f} s, and {cpu:.1f} s of CPU.\n", sep="\n", flush=True)


def selftrained() -> None:
    options = ["--task", "sentence", "--method", "selftrained", "--corpus", "mpqa", "--subset", "reported"]
    show("Self-trained, starter lexicon", manage("train", "bench/selftrained", *options)["scores"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ready", nargs="?", help="a data folder as `set_up` leaves it, which is copied")
    parser.add_argument("--only", choices=[*EXPERIMENTS, "selftrained"])
    options = parser.parse_args()
    with own_home(options.ready) as (data, scratch):
        if not options.ready:
            set_up(data, scratch)
        for name in EXPERIMENTS:
            if options.only in (None, name):
                experiment(name)
        if options.only in (None, "selftrained"):
            selftrained()


if __name__ == "__main__":
    main()
