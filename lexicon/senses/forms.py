from django import forms

from lexicon.senses.exchange import RATER_HELP


class ImportForm(forms.Form):
    file = forms.FileField(
        allow_empty_file=True, help_text="CSV, TSV or XLSX with the columns key and label, and perhaps rater."
    )
    rater = forms.CharField(required=False, help_text=RATER_HELP)
