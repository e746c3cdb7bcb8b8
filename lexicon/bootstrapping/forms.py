from typing import Any

from django import forms

from corpora.forms import SelectionForm
from lexicon.algorithms.seeds import PAPER_SEEDS
from lexicon.bootstrapping.guards import GUARDS
from lexicon.bootstrapping.methods import DEFAULT_METHOD, METHODS
from lexicon.bootstrapping.ordering import WORDS
from lexicon.bootstrapping.running import CURRENT, NONE
from subjsite.accounts.models import Project
from subjsite.wording import listed

KINDS = {"noun": "Nouns", "adj": "Adjectives", "verb": "Verbs"}


class SeedsForm(SelectionForm):
    """What it takes to check the seeds against the text."""

    seeds = forms.CharField(
        initial=", ".join(PAPER_SEEDS),
        widget=forms.Textarea({"rows": 6}),
        help_text="Subjective nouns that the corpus uses, in the singular.",
    )
    rivals = forms.CharField(
        required=False,
        label="Rival categories",
        widget=forms.Textarea({"rows": 3, "placeholder": "city, river, village\nmonth, week, year"}),
        help_text="For Basilisk: the seeds of one objective category on each line. Nouns that fit it better go to it.",
    )

    def clean_seeds(self) -> list[str]:
        return [self.cleaned_data["seeds"]]

    def clean_rivals(self) -> list[list[str]]:
        return [[line] for line in self.cleaned_data["rivals"].splitlines() if line.strip()]


class BootstrapForm(SeedsForm):
    method = forms.TypedChoiceField(
        choices=[(name, method.title) for name, method in METHODS.items()], required=False, empty_value=DEFAULT_METHOD
    )
    words = forms.IntegerField(initial=WORDS, label="Words to propose")
    pos = forms.MultipleChoiceField(
        choices=list(KINDS.items()),
        initial=["noun"],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        label="Find",
        help_text="The papers' methods find only nouns.",
    )
    verdicts = forms.TypedChoiceField(
        required=False,
        empty_value=CURRENT,
        help_text="A rejected word is not proposed again. Choose none to compare methods on equal terms.",
    )
    unguarded = forms.BooleanField(
        required=False,
        label="As published, without the guards below",
        help_text="Basilisk then soon drifts. Meta-Bootstrapping needs many seeds in the text, or a lower RlogF.",
    )

    field_order = ["corpora", "method", "seeds", "words", "pos", "subsets", "split", "rivals"]
    folded = [*SelectionForm.folded, "words", "pos", "rivals", "verdicts", "unguarded", *GUARDS]

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, project=project, **kwargs)
        earlier = [(str(run.pk), f"As given to run {run.pk}: {run}") for run in project.bootstrap_runs.brief()[:20]]
        self.offer("verdicts", [(CURRENT, "The project's, as they stand"), (NONE, "None"), *earlier])
        for name, guard in GUARDS.items():
            defaults = listed(f"{m.guards[name]} for {m.title}" for m in METHODS.values() if name in m.guards)
            field = forms.IntegerField if guard.kind is int else forms.FloatField
            self.fields[name] = field(required=False, label=guard.label, help_text=f"Default: {defaults}.")
