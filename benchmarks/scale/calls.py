"""What is timed: every GET route of tests/routes.txt with the filters that people use, and the common writes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from django.db.models import QuerySet

from classifiers.models import Application
from corpora.models import Annotation, Corpus, Facet
from corpora.records import SENSE
from lexicon.models import Candidate, Entry

ROUTES = Path(__file__).parents[2] / "tests" / "routes.txt"
API = "api/v1/"
DOCBIN = f"{API}corpora/<int:pk>/export.docbin"  # its first bytes come last, and benchmarks/export.py times it
OF_ANNOTATORS = ("viewer", "annotator")  # the routes that a blind annotator has in a project
# What has to read all the work in a corpus, and takes up to a minute in a large one.
WHOLE = re.compile(r"export[-/]report|v1/corpora/…/agreement|agreement/cases|corpora/…/senses/")
# To keep the walk short: what costs the same for any page, and what costs a blind annotator no more.
UNPAGED = re.compile("concordance|comparison")
ALIKE = re.compile(r"q=|clues&|uses/|comparison|lexicons/…/export|\.svg")
DOCUMENTS = [
    "",
    "q=government",
    "q=the",
    'q="united+states"',
    "q=lemma:say",
    "status=not-started",
    "status=finished",
    "status=flagged",
    "split=test",
    "key={key}&value={value}",
    "type=direct-subjective",
    "type=direct-subjective&attribute=polarity&label=negative",
]
CONCORDANCE = [
    "q=freedom",
    "q=the",
    "q=human+rights&sort=right",
    "find=lemmas&q=say",
    "find=annotations&type=direct-subjective",
    "find=clues&lexicon=starter&strength=strong&polarity=negative",
    "find=lemmas&q=interest&sort=informative",
]
# By the end of a route. The first that fits is taken.
QUERIES = {
    r"corpora/<int:pk>/documents/|^corpora/<int:pk>/": DOCUMENTS,
    r"corpora/<int:pk>/annotations/": ["", "after=0", "type=direct-subjective", "document={documents}"],
    r"v1/.*/concordance.*": CONCORDANCE[:1],
    r"concordance/": CONCORDANCE,
    r"corpora/.*/queue/": ["finished=false", "finished=true"],
    r"/queue/": ["", "show=finished"],
    r"/next/": ["after={documents}"],
    r"/annotate/": ["", "mode=sentences"],
    r"scheme/part/": ["type=agent"],
    r"senses/(word/|panel/)|v1/projects/.*/senses/": ["word=interest"],
    r"bootstrap-runs/.*/uses/": ["word={word}"],
    r"lexicons/.*/comparison/": ["other=copy"],
    r"model-comparison.*": ["first=sentences&second=other"],
    r"(chart|breakdown)/cases/": ["by=split&group=test&show=subjective"],
    r"agreement/cases/": ["of=labels&attribute=sentence.subjectivity", "of=spans"],
}


class Call(NamedTuple):
    user: str
    method: str
    name: str  # the same on every site
    path: str
    body: dict[str, Any] | None = None
    also_last: bool = False  # whether its last page is timed too


def ids_in(corpus: Corpus) -> dict[str, Any]:
    """Each kind of id that the site has, by the word before it in a path."""
    project, documents = corpus.project, corpus.documents.order_by("pk")
    middle = documents.values_list("pk", flat=True)[documents.count() // 2]
    facet = corpus.facets.exclude(key=Facet.SUBSET).order_by("pk").first()
    rows: dict[str, QuerySet[Any]] = {
        "jobs": project.jobs.listed(),
        "lexicons": project.lexicons.filter(is_default=True),
        "entries": Entry.objects.filter(lexicon__project=project, text="support"),
        "lexicon-edits": project.lexicons.get(is_default=True).edits.all(),
        "lexicon-reports": project.jobs.filter(kind="lexicon-report"),
        "bootstrap-runs": project.bootstrap_runs.all(),
        "seed-suggestions": project.seed_suggestions.all(),
        "models": project.model_versions.order_by("-pk"),
        "experiments": project.experiments.all(),
        "snapshots": project.snapshots.all(),
        "members": project.memberships.all(),
        "guidelines": project.guidelines.all(),
        "annotations": Annotation.objects.filter(document=middle),
    }
    ids = {name: found.values_list("pk", flat=True).first() for name, found in rows.items()}
    ids["predictions"] = Application.objects.filter(layer__corpus=corpus).values_list("layer", flat=True).first()
    ids["word"] = Candidate.objects.filter(run__project=project).values_list("word", flat=True).first()
    ids |= {"projects": project.slug, "corpora": corpus.pk, "documents": middle, "verdicts": 0}
    ids |= {
        "train": "sentence",
        "run-experiment": "riloff2003",
        "key": facet and facet.key,
        "value": facet and facet.value,
    }
    return {name: value for name, value in ids.items() if value is not None}


def reads(ids: dict[str, Any]) -> Iterator[Call]:
    """A route is left out where the site has no row for it, such as an upload that awaits its preview."""
    for route, least in re.findall(r"^([^#\s]+) +get:(\S+)", ROUTES.read_text(), re.MULTILINE):
        path = "/" + re.sub(r"([\w-]+)(/<[\w:]+>)+", r"\1/{\1}", route).lstrip("/")
        for query in next((own for end, own in QUERIES.items() if re.search(f"(?:{end})$", route)), [""]):
            address = f"{path}?{query}".rstrip("?")
            if least != "owner" and route != DOCBIN and set(re.findall(r"\{(.*?)\}", address)) <= ids.keys():
                name = re.sub(r"\{.*?\}", "…", address)
                call = Call("manager", "get", name, address.format_map(ids), also_last=not UNPAGED.search(name))
                yield call
                if least in OF_ANNOTATORS and not ALIKE.search(name) and not WHOLE.search(name):
                    yield call._replace(user="annotator", also_last="queue" in name)


def writes(ids: dict[str, Any]) -> Iterator[Call]:
    document, project = f"/{API}documents/{ids['documents']}", f"/{API}projects/{ids['projects']}"
    hit = {"document": ids["documents"], "start": 0, "end": 2}
    tag = {"hits": [hit], "type": SENSE, "attributes": {"subjectivity": "subjective"}}
    yield Call("annotator", "post", "save a span", f"{document}/annotations/", {"type": "agent", "start": 0, "end": 2})
    yield Call("annotator", "put", "finish", f"{document}/completion/", {})
    yield Call("annotator", "post", "comment", f"{document}/comments/", {"text": "Is this span too long?"})
    yield Call("annotator", "post", "tag a use", f"{project}/concordance/labels/", tag)
    if "word" in ids:
        verdict = {"word": ids["word"], "value": "weak"}
        yield Call("annotator", "put", "give a verdict", f"{project}/word-verdicts/", verdict)
