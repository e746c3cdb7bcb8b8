from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from classifiers.applying import Unstored, classify_texts, classifying_order
from classifiers.commands import add_model_and_corpora, choice, version_at
from classifiers.texts import topic_of
from classifiers.versions import load
from corpora.formats import read_corpus
from corpora.formats.report import Report
from subjsite.commands import SiteCommand
from subjsite.database import batched
from subjsite.errors import Refusal
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Apply a model (NAME or NAME@VERSION). A corpus gains a layer, and files are not stored."

    def add_arguments(self, parser: CommandParser) -> None:
        add_model_and_corpora(parser, required=False)
        # With nargs="?", argparse before Python 3.12 refuses a PATH that follows an option.
        parser.add_argument("path", metavar="[PATH]", type=Path, help="a file, folder or zip").required = False
        parser.add_argument("--format", default="", help="of PATH; recognised if left out")

    def run(self, **options: Any) -> dict[str, Any]:
        if bool(options["path"]) == bool(options["corpus"]):
            raise Refusal("Give either --corpus CORPUS or a PATH.")
        version = version_at(options["model"])
        if options["corpus"]:
            return run_now(classifying_order(version, **choice(options)), project=version.project)
        report, results = Report(), []
        for records in batched(read_corpus(options["path"], report, format=options["format"]), 50):
            texts = [Unstored(r.text, r.sentences, topic_of(r)) for r in records]
            classified = classify_texts(load(version).predictor, texts)
            for record, sentences in zip(records, classified, strict=True):
                results.append({"name": record.name, "sentences": [sentence.as_data() for sentence in sentences]})
        return {"documents": len(results), "results": results, "warnings": report.warnings()}

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        if "summary" in result:
            yield result["summary"]
        for document in result.get("results", ()):
            yield f"# {document['name']}"
            for sentence in document["sentences"]:
                yield f"{sentence['verdict'] or '-':10}\t{' '.join(sentence['text'].split())}"
                if sentence["reason"]:
                    yield f"{'':10}\t  {_why(sentence)}"
                for mark in sentence["marks"]:
                    if mark["label"]:
                        labels = ", ".join(filter(None, [mark["label"], mark["polarity"], mark["intensity"]]))
                        yield f"{'':10}\t  {' '.join(mark['text'].split())}: {labels}. {_why(mark)}"


def _why(prediction: dict[str, Any]) -> str:
    confidence, other = prediction["confidence"], prediction["without_senses"]
    parts = [confidence and f"Confidence {confidence:.2f}.", prediction["reason"]]
    return " ".join(filter(None, [*parts, other and f"Without SWSD it would be {other}."]))
