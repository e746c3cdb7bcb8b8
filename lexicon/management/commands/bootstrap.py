from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from corpora.commands import add_narrowing, corpus_at, narrowing
from lexicon.bootstrapping import running
from lexicon.bootstrapping.methods import DEFAULT_METHOD, METHODS
from lexicon.models import Candidate
from subjsite.commands import SiteCommand
from subjsite.errors import Refusal
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Propose subjective nouns that share extraction patterns with some seeds."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("corpora", metavar="PROJECT/CORPUS", nargs="+")
        parser.add_argument("--method", default=DEFAULT_METHOD, help=", ".join(METHODS))
        parser.add_argument("--seeds", type=running.seeds_in, default=[], help="a,b,c (default: the 2003 paper's)")
        parser.add_argument("--words", type=int, default=running.WORDS, help="how many (default: %(default)s)")
        parser.add_argument("--min-patterns", type=int, default=running.MIN_PATTERNS, help="that a noun needs")
        parser.add_argument("--max-nouns", type=int, default=running.MAX_NOUNS, help="per pattern; 0 for any")
        add_narrowing(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        corpora = [corpus_at(address) for address in options["corpora"]]
        project = corpora[0].project
        if any(corpus.project_id != project.pk for corpus in corpora):
            raise Refusal("The corpora must all be in one project.")
        settings = {name: options[name] for name in ("method", "seeds", "words", "min_patterns", "max_nouns")}
        order = running.bootstrap_order(project, corpora=[c.name for c in corpora], **narrowing(options), **settings)
        result = run_now(order, project=project)
        candidates = Candidate.objects.filter(run=result["run"]).values(
            "rank", "word", "score", "round", "uses", "patterns"
        )
        return result | {"candidates": list(candidates)}

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        for candidate in result["candidates"]:
            yield "{rank:5}  {word:20} {score:.3f}  {0}".format(", ".join(candidate["patterns"]), **candidate)
        yield result["summary"]
