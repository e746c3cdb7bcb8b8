from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from corpora.commands import add_narrowing, corpus_at, narrowing
from lexicon.bootstrapping.guards import GUARDS
from lexicon.bootstrapping.methods import DEFAULT_METHOD, METHODS
from lexicon.bootstrapping.ordering import WORDS, bootstrap_order
from lexicon.bootstrapping.running import CURRENT
from lexicon.bootstrapping.seeds import suggested_seeds, suggestion_order
from lexicon.models import Candidate
from subjsite.commands import SiteCommand
from subjsite.errors import Refusal
from subjsite.jobs.foreground import run_now
from subjsite.wording import listed


def _listed(typed: str) -> list[str]:
    return typed.lower().replace(",", " ").split()


class Command(SiteCommand):
    help = "Propose subjective words that resemble some seeds."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("corpora", metavar="PROJECT/CORPUS", nargs="+")
        add("--method", type=str.lower, default=DEFAULT_METHOD, help=f"{', '.join(METHODS)} (default: %(default)s)")
        several: dict[str, Any] = {"type": _listed, "action": "extend", "default": []}
        add("--seeds", **several, help="a,b,c (default: the 2003 paper's)")
        add("--seeds-from", metavar="CORPUS", help="take the seeds that this corpus's labels suggest")
        add("--seeds-subset", metavar="SUBSET", action="append", default=[], help="read only this subset's labels")
        add("--rival", dest="rivals", type=_listed, action="append", default=[], help="a rival's seeds; repeatable")
        add("--words", type=int, default=WORDS, help="how many (default: %(default)s)")
        add("--pos", **several, help="noun,adj,verb (default: noun)")
        add(
            "--verdicts", type=str.lower, default=CURRENT, help="current (the default), none, or a run's id for its own"
        )
        add("--unguarded", action="store_true", help="give the guards the papers' values")
        for name, guard in GUARDS.items():
            add(f"--{name.replace('_', '-')}", type=guard.kind, metavar="N", help=guard.label)
        add_narrowing(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        corpora = [corpus_at(address) for address in options["corpora"]]
        project = corpora[0].project
        if any(corpus.project_id != project.pk for corpus in corpora):
            raise Refusal("The corpora must all be in one project.")
        if labelled := options["seeds_from"]:
            name = labelled.removeprefix(f"{project.slug}/")
            made = run_now(suggestion_order(project, corpora=[name], subsets=options["seeds_subset"]), project=project)
            options["seeds"] = options["seeds"] + suggested_seeds(project.seed_suggestions.get(pk=made["suggestion"]))
            self.stderr.write(f"Seeds: {', '.join(options['seeds'])}", str)
        elif options["seeds_subset"]:
            raise Refusal("--seeds-subset narrows --seeds-from, so give that too.")
        names = ("method", "seeds", "rivals", "words", "pos", "verdicts", "unguarded", *GUARDS)
        settings = {name: options[name] for name in names} | narrowing(options)
        order = bootstrap_order(project, corpora=[corpus.name for corpus in corpora], **settings)
        if absent := order.params["lacking_seeds"]:
            self.stderr.write(f"The text lacks these seeds: {listed(absent, 50)}.", str)
        result = run_now(order, project=project)
        candidates = Candidate.objects.filter(run=result["run"])
        return result | {
            "seeds": order.params["parameters"]["seeds"],
            "lacking_seeds": absent,
            "candidates": list(candidates.values("rank", "word", "pos", "score", "round", "uses", "patterns")),
        }

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        for candidate in result["candidates"]:
            word = "{word}" if candidate["pos"] == "noun" else "{word} ({pos})"
            line = "{rank:5}  {0:20} {score:.3f}  {1}"
            yield line.format(word.format(**candidate), ", ".join(candidate["patterns"]), **candidate)
        yield result["summary"]
