from typing import Any

from django import forms

from classifiers.applying import MAX_PASTED
from corpora.forms import SelectionForm
from corpora.records import SENSE, SENTENCE
from subjsite.accounts.models import Project
from subjsite.forms import options


class SenseTrainingForm(SelectionForm):
    task = SENSE
    name = forms.CharField(max_length=100, initial="swsd", help_text="Using a name again makes its next version.")

    field_order = ["name"]


class RuleTrainingForm(SelectionForm):
    task = SENTENCE
    name = forms.CharField(max_length=100, initial="rules", help_text="Using a name again makes its next version.")
    lexicons = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    swsd = forms.ChoiceField(
        required=False, label="Sense model", help_text="Clues that it calls objective do not count."
    )

    field_order = ["name", "lexicons", "swsd"]

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, project=project, **kwargs)
        lexicons = list(project.lexicons.all())
        senses = [str(version) for version in project.model_versions.filter(task=SENSE).order_by("-pk")]
        self.offer("lexicons", options(lexicon.name for lexicon in lexicons))
        self.offer("swsd", options(senses, "None: count every clue"))
        self.initial.update(lexicons=[lexicon.name for lexicon in lexicons if lexicon.is_default], swsd=senses[:1])
        self.fields[
            "corpora"
        ].help_text = "The rules learn nothing. They are scored on whatever labelled sentences these have."


class PasteForm(forms.Form):
    text = forms.CharField(max_length=MAX_PASTED, widget=forms.Textarea({"rows": 7, "autofocus": True}))

    def __init__(self, *args: Any, models: list[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["model"] = forms.ChoiceField(choices=options(models))
