"""Run the commands of docs/experiments/, and time them. SUBJSITE_TEST_DATA names the folder with the research data."""

import argparse
import os
import re
import shlex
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
PAGES = Path(__file__).parents[1] / "docs/experiments"


def set_up(data: Path, scratch: Path) -> None:
    """Ends with everything that the experiments read analysed, which training does on its way."""
    import_mpqa(data, scratch)
    for name, path in LEXICONS.items():
        manage("import_lexicon", f"bench/{name}", data / path)
    for name, path in SENSE_CORPORA.items():
        manage("import_corpus", f"bench/{name}", data / path, "--no-analyse")
    manage(
        "train", "bench/swsd", "--task", "sense", "--method", "paper", *(f"--corpus={name}" for name in SENSE_CORPORA)
    )
    manage("train", "bench/rules", "--task", "sentence", "--method", "rules", "--corpus", "mpqa")


def documented() -> list[list[str]]:
    """The arguments of each command that the pages give for the project `bench`, after its data is imported."""
    text = "".join(page.read_text("utf-8") for page in sorted(PAGES.glob("*.md"))).replace("\\\n", " ")
    return [shlex.split(line) for line in re.findall(r"^subjsite ((?:experiment|train) bench\b.*)", text, re.M)]


def run(command: list[str]) -> None:
    print("subjsite", shlex.join(command))
    before, start = os.times(), time.perf_counter()
    result = manage(*command)
    seconds, after = time.perf_counter() - start, os.times()
    if command[0] == "train":
        show(command[1], result["scores"])
    for table in result.get("tables", ()):
        print(*text_of(Table.from_data(table)), sep="\n")
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(*result["warnings"], f"It took {seconds:.1f} s, and {cpu:.1f} s of CPU.\n", sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ready", nargs="?", help="a data folder as `set_up` leaves it, which is copied")
    parser.add_argument("--only", choices=["riloff2003", "akkaya2009", "selftrained"])
    options = parser.parse_args()
    with own_home(options.ready) as (data, scratch):
        if not options.ready:
            set_up(data, scratch)
        for command in documented():
            if not options.only or options.only in command:
                run(command)


if __name__ == "__main__":
    main()
