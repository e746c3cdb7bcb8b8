from django import forms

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
