"""Checking seeds against a corpus, and the job that suggests them from its labels."""

from collections.abc import Collection, Iterable
from typing import Any

from corpora.analysis import each_parse, ensure_analysed
from corpora.models import Analysis, Document
from corpora.records import SENTENCE, SUBJECTIVE
from corpora.reference import DISPUTED, Reference
from corpora.search import WORD, having_any
from corpora.selection import Selection
from lexicon.algorithms.seeds import MIN_SENTENCES, PAPER_SEEDS, Tally, forms_of
from lexicon.models import SeedSuggestion
from subjsite.accounts.models import Project
from subjsite.database import batched
from subjsite.errors import Refusal
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.queueing import Order
from subjsite.jobs.running import Run
from subjsite.wording import counted

SHOWN, TAKEN = 60, len(PAPER_SEEDS)


def lacking(selection: Selection, seeds: Iterable[str]) -> list[str]:
    """The seeds that are no document's lemma. In a document that awaits analysis, the word or its plural will do."""
    left = set(seeds)
    forms = {form for seed in left if WORD.fullmatch(seed) for form in forms_of(seed)}
    for ids in batched(list(having_any(selection.documents(), forms).values_list("pk", flat=True)), 500):
        lemmas = dict(Analysis.objects.filter(pk__in=ids).values_list("pk", "lemmas"))
        left.difference_update(*map(str.split, lemmas.values()))
        unread = Document.objects.filter(pk__in=set(ids) - lemmas.keys()).values_list("text", flat=True)
        words = {word for text in unread for word in WORD.findall(text.lower())}
        if not (left := {seed for seed in left if words.isdisjoint(forms_of(seed))}):
            break
    return sorted(left)


def labels_behind(project: Project, seeds: Collection[str]) -> list[str]:
    """The hashes of the texts whose labels suggested any of these seeds, however the seeds reached the run.

    The paper's seeds, on their own, owe nothing to the project's labels.
    """
    if (chosen := set(seeds)) == set(PAPER_SEEDS):
        return []
    suggestions = project.seed_suggestions.values_list("nouns", "labels_seen")
    return sorted({text for nouns, seen in suggestions if any(n["word"] in chosen for n in nouns) for text in seen})


def suggested_seeds(suggestion: SeedSuggestion) -> list[str]:
    return [noun["word"] for noun in suggestion.nouns[:TAKEN]]


def suggestion_order(project: Project, **choice: Any) -> Order:
    """`choice` is what `Selection.named` takes."""
    selection = Selection.named(project, **choice)
    if not Reference(selection.corpora).labelled(selection.documents(), SENTENCE).exists():
        raise Refusal(
            f"There are no labelled sentences in {selection}. Label some, or finish a document's expressions.",
            field="corpora",
        )
    return Order(suggest_seeds, f"Suggest seeds from {selection}", {"selection": selection.to_data()})


@job_kind("suggest-seeds")
def suggest_seeds(run: Run) -> None:
    selection = Selection(**run.params["selection"])
    reference, tally, seen = Reference(selection.corpora), Tally(), set()
    documents = reference.labelled(selection.documents(), SENTENCE)
    ensure_analysed(run, documents, until=0.7)
    for batch in each_parse(run, documents, "Counting nouns in labelled sentences", until=1):
        labels = reference.sentence_labels([(document, parse.sentences) for document, parse in batch])
        for document, parse in batch:
            if any(own := labels[document.pk]) and document.text_hash not in seen:  # a copy is no more evidence
                seen.add(document.text_hash)
                tally.add(parse, [label == SUBJECTIVE if label else None for label in own])
    if not (nouns := tally.suggested()[:SHOWN]):
        raise Refusal(
            f"Of {counted(tally.sentences, 'labelled sentence')} in {selection}, {tally.subjective:,} are subjective, "
            f"and no noun that stands in {MIN_SENTENCES} of them does better. Label more sentences, of both kinds."
        )
    disputed = reference.left_out[DISPUTED]
    with run.finishing() as result:
        suggestion = SeedSuggestion.objects.create(
            project=run.job.project,
            data=str(selection),
            sentences=tally.sentences,
            subjective=tally.subjective,
            nouns=[noun._asdict() for noun in nouns],
            labels_seen=sorted(seen),
        )
        result.update(
            suggestion=suggestion.pk,
            summary=f"Suggested {counted(len(nouns), 'seed')} from {counted(tally.sentences, 'labelled sentence')}.",
            warnings=[f"Left out for want of adjudication: {counted(disputed, 'sentence')}."] if disputed else [],
            page=["seed-suggestion", suggestion.pk],
        )
