"""Senseval lexical samples, NLTK's among them: an instance is a document, with one word to tag."""

import re
from collections.abc import Iterator

from corpora.formats import xmlfiles
from corpora.formats.files import File, report_others
from corpora.formats.report import Report, at, place
from corpora.formats.senses import SENSEVAL, WORDNET, sense_tag, tagged_record
from corpora.formats.senseval_contexts import Marked, read_context
from corpora.formats.senseval_markup import well_formed
from corpora.formats.xmlfiles import Element
from corpora.records import Draft, Record
from subjsite.errors import Refusal

SUFFIXES = (".xml", ".pos", ".train", ".test")
KEY_FILE = re.compile(r"(^|[/.])key(\.txt)?$", re.IGNORECASE)
ITEM = re.compile(r"(.+)[.-]([nvajr])")  # art.n, hard-a
NO_SENSES = {"P": "part of a proper name", "U": "unassignable"}

Answers = dict[str, list[str]]  # by instance


def recognises(files: list[File]) -> bool:
    """A key on its own is recognised too, so that the message can ask for its sample."""
    only_keys = all(file.suffix == ".key" for file in files)
    return only_keys or any(file.suffix in SUFFIXES and _is_sample(file) for file in files)


def _is_sample(file: File) -> bool:
    return xmlfiles.root_tag(file) in ("corpus", "lexelt")


def read(files: list[File], report: Report) -> Iterator[Record]:
    samples: list[File] = []
    key: Answers = {}
    for file in files:
        if _is_sample(file):
            samples.append(file)
        elif KEY_FILE.search(file.name):
            _read_key(file, key, report)
        elif file.suffix != ".dtd":
            report_others([file], report)
    if not samples:
        raise Refusal(f"{files[0].name}: There is no lexical sample. Import its XML file and its key together.")
    unused = dict.fromkeys(key)
    for done, file in enumerate(samples):
        report.progress = done / len(samples)
        for instance in xmlfiles.elements(well_formed(file, report), "instance"):
            with at(file.name, instance.sourceline):
                record = _document(instance, key, report)
            unused.pop(record.name, None)
            yield record
    for name in unused:
        report.warn("Answers in the key that were skipped, because no instance has their id", name)


def _read_key(file: File, key: Answers, report: Report) -> None:
    """A line has the word, the instance's id and the answers, which may have a /weight, and perhaps a !! comment."""
    for number, line in file.lines(report):
        if not (fields := line.partition("!!")[0].split()):
            continue
        if len(fields) < 3:
            raise Refusal(f"{place(file.name, number)}: A key's line needs a word, an instance's id and an answer.")
        answers = [re.sub(r"/[\d.]+$", "", answer) for answer in fields[2:]]
        if answers != fields[2:]:
            report.warn("Lines of the key whose weights were left out", file.name, number)
        if set(key.setdefault(fields[1], answers)) != set(answers):
            raise Refusal(f"{place(file.name, number)}: {fields[1]} already has other answers. Keep one line for it.")


def _document(instance: Element, key: Answers, report: Report) -> Record:
    name, context = instance.get("id"), instance.find("context")
    if not name or context is None:
        raise Refusal("The instance lacks an id or a context, so this is not a Senseval lexical sample.")
    item = next((lexelt.get("item", "") for lexelt in instance.iterancestors("lexelt")), "")
    text, marked = read_context(context)
    answers = _answers(instance, name, key, report)
    tags = _tags(name, item, marked, answers, report)
    # Senseval-3 has WordNet's keys for nouns and adjectives, but not for verbs.
    own_names = any("%" not in answer and answer not in NO_SENSES for answer in answers)
    record = tagged_record(name, text, tags, SENSEVAL if own_names else WORDNET)
    about = {"lexelt": item, "docsrc": instance.get("docsrc"), "topic": instance.get("topic")}
    record.metadata |= {what: value for what, value in about.items() if value}
    return record


def _answers(instance: Element, name: str, key: Answers, report: Report) -> list[str]:
    inline = [sense for answer in instance.iter("answer") for sense in answer.get("senseid", "").split()]
    answers = key.get(name, inline)
    if inline and set(inline) != set(answers):
        report.warn("Instances whose own answers differ from the key's, which were taken", name)
    for letter, meaning in NO_SENSES.items():
        if letter in answers:
            report.warn(f"Instances with the answer {letter} ({meaning}), which was kept after their senses", name)
    return sorted(answers, key=NO_SENSES.__contains__)


def _tags(name: str, item: str, marked: Marked, answers: list[str], report: Report) -> list[Draft]:
    heads = [mark for mark in marked if mark.tag == "head"]
    if not (answers and heads):
        lack = "a head word" if answers else "an answer, in the XML or in a key file beside it,"
        report.warn(f"Instances without {lack} that were imported untagged", name)
        return []
    if len(heads) > 1:
        report.warn("Instances with several head words, of which only the first was tagged", name)
    wanted = heads[0].get("sats", "").split()
    satellites = [span for mark, span in marked.items() if mark.tag == "sat" and mark.get("id") in wanted]
    lemma, pos = found.groups() if (found := ITEM.fullmatch(item)) else (item, "")
    return [sense_tag(marked[heads[0]], answers, lemma, pos, satellites)]
