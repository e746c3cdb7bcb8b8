from django import forms

from corpora.forms import SelectionForm
from lexicon.bootstrapping import running


class BootstrapForm(SelectionForm):
    seeds = forms.CharField(
        initial=", ".join(running.PAPER_SEEDS),
        widget=forms.Textarea({"rows": 3}),
        help_text="Subjective nouns that the corpus uses, in the singular. These are the 2003 paper's.",
    )
    words = forms.IntegerField(initial=running.WORDS, label="Nouns to propose")
    min_patterns = forms.IntegerField(initial=running.MIN_PATTERNS, min_value=1, label="Patterns that a noun needs")
    max_nouns = forms.IntegerField(
        initial=running.MAX_NOUNS,
        min_value=0,
        label="Most nouns that a pattern may extract",
        help_text="0 for no limit. Without these two guards, Basilisk soon proposes nouns at random.",
    )

    folded = [*SelectionForm.folded, "words", "min_patterns", "max_nouns"]

    def clean_seeds(self) -> list[str]:
        return running.seeds_in(self.cleaned_data["seeds"])
