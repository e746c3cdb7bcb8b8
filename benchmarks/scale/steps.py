"""The commands and jobs that `benchmarks.scale.jobs` times, in order, on a site that begins empty."""

import json
import random
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

from django.conf import settings
from django.core.management import call_command

from benchmarks.scale.seeding import ANNOTATORS, CORPUS, PROJECT, command, record, texts
from classifiers.active.ordering import order_queue
from corpora.adjudication.merging import MAJORITY
from corpora.adjudication.whole_corpus import merge_corpus
from corpora.analysis import analysis_order
from corpora.models import Corpus
from corpora.team.assigning import assign
from lexicon.bootstrapping.seeds import suggestion_order
from subjsite.accounts.models import Project
from subjsite.jobs.foreground import run_now
from subjsite.jobs.queueing import Order

DISTINCT = 2500  # texts; a larger corpus repeats them, each with a number at its end
SOURCE = settings.HOME / "source.jsonl"


def prepare(documents: int) -> None:
    call_command("migrate", verbosity=0)
    for name in ANNOTATORS:
        command("add_member", PROJECT, name, "--role", "annotator")
    rng = random.Random(0)
    records = (record(number, *text, rng) for number, text in enumerate(islice(texts(), DISTINCT)))
    with SOURCE.open("w") as file:
        for number, each in enumerate(islice(cycle(records), documents)):
            print(json.dumps(each | {"name": f"part-{number}", "text": f"{each['text']}{number}"}), file=file)


def line(words: str) -> Callable[[], None]:
    """A command, in which `@` stands for the project and `~` for the data folder."""
    return partial(command, *(w.replace("@", f"{PROJECT}/").replace("~", str(settings.HOME)) for w in words.split()))


def job(order: Callable[[Corpus], Order]) -> Callable[[], object]:
    return lambda: run_now(order(Corpus.objects.get()), project=Project.objects.get())


def train(name: str, task: str, method: str) -> Callable[[], None]:
    return line(f"train @{name} --task {task} --method {method} --corpus {CORPUS}")


IMPORT = line(f"import_corpus @{CORPUS} ~/{SOURCE.name} --no-analyse")
WITHOUT_PARSES: dict[str, Callable[[], object]] = {
    "import": IMPORT,
    "export": line(f"export_corpus @{CORPUS} --format jsonl --output ~/export.jsonl"),
    "import again": IMPORT,
    "assign": lambda: assign(corpus=Corpus.objects.get(), people=ANNOTATORS, per_document=2, overlap=0.2, seed=0),
    "agreement": line(f"agreement @{CORPUS}"),
    "snapshot": line(f"snapshot @{CORPUS} first"),
    "merge": job(lambda corpus: Order(merge_corpus, "Merge", {"corpus": corpus.pk, "rule": MAJORITY})),
}
WITH_PARSES: dict[str, Callable[[], object]] = {
    "import": IMPORT,
    "analyse": job(analysis_order),
    "train sentence rules": train("rules", "sentence", "rules"),
    "classify rules": line(f"classify @rules --corpus {CORPUS}"),
    "evaluate rules": line(f"evaluate @rules --corpus {CORPUS}"),
    "train sentence paper": train("bayes", "sentence", "paper"),
    "classify paper": line(f"classify @bayes --corpus {CORPUS}"),
    "order queue": lambda: order_queue(Corpus.objects.get(), model="bayes"),
    "train sense paper": train("senses", "sense", "paper"),
    "lexicon report": line(f"lexicon_report @starter --corpus {CORPUS}"),
    "suggest seeds": job(lambda corpus: suggestion_order(corpus.project, corpora=[CORPUS])),
    "bootstrap basilisk": line(f"bootstrap @{CORPUS} --method basilisk --seeds fear,hope,courage --words 50"),
    "train sentence encoder": train("encoder", "sentence", "encoder"),
}
