from django import forms

from corpora.forms import SelectionForm
from lexicon import bootstrapping
from lexicon.clues import POLARITIES, STRENGTHS, TAGS
from subjsite.forms import options


class LexiconImportForm(forms.Form):
    file = forms.FileField(allow_empty_file=True, help_text="A .tff file, such as the MPQA subjectivity lexicon.")
    lexicon = forms.CharField(
        required=False,
        max_length=100,
        help_text="A new name, or a lexicon to add to. Left empty, it is the file's name.",
    )


class EntryFilterForm(forms.Form):
    q = forms.CharField(required=False, label="Word", widget=forms.SearchInput)
    pos = forms.ChoiceField(required=False, label="Part of speech", choices=options(TAGS, "Any"))
    strength = forms.ChoiceField(required=False, choices=options(STRENGTHS, "Any"))
    polarity = forms.ChoiceField(required=False, choices=options(POLARITIES, "Any"))
    set = forms.CharField(required=False, widget=forms.Select)


class BootstrapForm(SelectionForm):
    seeds = forms.CharField(
        initial=", ".join(bootstrapping.PAPER_SEEDS),
        widget=forms.Textarea({"rows": 3}),
        help_text="Subjective nouns that the corpus uses, in the singular. These are the 2003 paper's.",
    )
    words = forms.IntegerField(initial=bootstrapping.WORDS, label="Nouns to propose")
    min_patterns = forms.IntegerField(
        initial=bootstrapping.MIN_PATTERNS, min_value=1, label="Patterns that a noun needs"
    )
    max_nouns = forms.IntegerField(
        initial=bootstrapping.MAX_NOUNS,
        min_value=0,
        label="Most nouns that a pattern may extract",
        help_text="0 for no limit. Without these two guards, Basilisk soon proposes nouns at random.",
    )

    folded = [*SelectionForm.folded, "words", "min_patterns", "max_nouns"]

    def clean_seeds(self) -> list[str]:
        return bootstrapping.seeds_in(self.cleaned_data["seeds"])
