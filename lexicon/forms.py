from django import forms

from lexicon.clues import POLARITIES, STRENGTHS, STRONG, TAGS
from lexicon.formats.spelling import MAX_LENGTH, NONE
from subjsite.accounts.projects import MAX_NAME
from subjsite.forms import options


class LexiconImportForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True,
        help_text="A .tff file such as the MPQA lexicon, a table with a “word” column, or a word on each line.",
    )
    lexicon = forms.CharField(
        required=False,
        max_length=MAX_NAME,
        help_text="A new name, or a lexicon to add to. Left empty, it is the file's name.",
    )
    strength = forms.ChoiceField(
        required=False,
        label="Strength, if the file gives none",
        choices=[("", "weak"), (STRONG, STRONG), (NONE, "none: not clues")],
    )
    polarity = forms.ChoiceField(
        required=False, label="Polarity, if the file gives none", choices=options(POLARITIES, "none")
    )
    set = forms.CharField(required=False, max_length=MAX_LENGTH, label="Put the entries into the set")

    folded = ["strength", "polarity", "set"]


class LexiconNameForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME)


class LexiconForm(LexiconNameForm):
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}))


class NewLexiconForm(LexiconForm):
    from_starter = forms.BooleanField(required=False, label="Fill it with a fresh copy of the starter lexicon")


class EntryFilterForm(forms.Form):
    q = forms.CharField(required=False, label="Word", widget=forms.SearchInput)
    pos = forms.ChoiceField(required=False, label="Part of speech", choices=options(TAGS, "Any"))
    strength = forms.ChoiceField(required=False, choices=options(STRENGTHS, "Any"))
    polarity = forms.ChoiceField(required=False, choices=options(POLARITIES, "Any"))
    set = forms.CharField(required=False, widget=forms.Select)
