from typing import Any

from django import forms

from classifiers.algorithms.finetuned.encoders import DEFAULT_ENCODER
from classifiers.algorithms.sentences.features import FEATURE_SETS
from classifiers.algorithms.tasks import EXPRESSION, POLARITY, SPANS
from classifiers.applying import MAX_PASTED
from classifiers.finetuning import EPOCHS
from classifiers.versions import DEFAULT, FINETUNED, METHODS, PAPER, RULES, STARTER, means_starter
from corpora.forms import SelectionForm
from corpora.records import SENSE, SENTENCE
from subjsite.accounts.models import Project
from subjsite.forms import options

MODEL_NAMES = {SENTENCE: "sentences", SENSE: "swsd", EXPRESSION: "expressions", POLARITY: "polarity", SPANS: "spans"}
SENTENCE_METHODS = {
    DEFAULT: "Default: learns from labelled sentences with the encoder; without labels, the rules",
    PAPER: "Naive Bayes (2003): learns from labelled sentences",
    "selftrained": "Self-trained: needs no labels, as the rules teach it",
    FINETUNED: "Fine-tuned: the most accurate, but slow; needs PyTorch",
    RULES: "Rules: count clues, and leave unclear cases undecided",
}
OTHER_METHODS = {
    DEFAULT: "Default: learns from the encoder’s vectors and the lexicon",
    PAPER: "Boosting, as in the papers",
    FINETUNED: SENTENCE_METHODS[FINETUNED],
}
SENSE_METHODS = {
    DEFAULT: "Default: one model for every word, which learns from each tag",
    PAPER: "An SVM for each word that has both subjective and objective tags (2009)",
}
FINETUNING = ["weights_from", "encoder", "epochs", "no_holdout"]


class TrainingForm(SelectionForm):
    """It has only the fields that its task can use."""

    method = forms.ChoiceField(required=False, initial=DEFAULT, widget=forms.RadioSelect)
    name = forms.CharField(max_length=100, help_text="Using a name again makes its next version.")
    lexicons = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    swsd = forms.ChoiceField(
        required=False,
        label="Sense model",
        help_text="It tells objective uses of clues from subjective ones. The starter is model-labelled.",
    )
    features = forms.MultipleChoiceField(
        required=False,
        choices=list(FEATURE_SETS.items()),
        widget=forms.CheckboxSelectMultiple,
        label="Feature sets of Naive Bayes",
        help_text="With none, all are used.",
    )
    seed = forms.IntegerField(required=False, initial=0, help_text="It deals the documents into folds.")
    weights_from = forms.ChoiceField(
        required=False, label="Fine-tuned model to share weights with", help_text="Nothing is trained again."
    )
    encoder = forms.CharField(
        required=False, label="Encoder to fine-tune", help_text=f"On Hugging Face. With none, {DEFAULT_ENCODER}."
    )
    epochs = forms.IntegerField(required=False, label="Epochs of fine-tuning", help_text=f"With none, {EPOCHS}.")
    no_holdout = forms.BooleanField(
        required=False, label="Fine-tune on all the documents", help_text="None is then left to score it on."
    )

    field_order = ["method", "name", "corpora", "lexicons", "swsd"]
    folded = [*SelectionForm.folded, "features", "seed", *FINETUNING]

    def __init__(self, *args: Any, project: Project, task: str, **kwargs: Any) -> None:
        super().__init__(*args, project=project, **kwargs)
        lexicons = list(project.lexicons.all())
        senses = [str(version) for version in project.model_versions.filter(task=SENSE).order_by("-pk")]
        senses += [STARTER] * means_starter(project, STARTER)
        names = {SENTENCE: SENTENCE_METHODS, SENSE: SENSE_METHODS}.get(task, OTHER_METHODS)
        self.offer("method", [(method, names[method]) for method in (DEFAULT, *METHODS[task]) if method in names])
        tuned = [str(own) for own in project.model_versions.filter(method=FINETUNED) if task in own.parameters["tasks"]]
        self.offer("weights_from", options(tuned, "None"))
        self.offer("lexicons", options(lexicon.name for lexicon in lexicons))
        self.offer("swsd", options(senses, "None"))
        default = [lexicon.name for lexicon in lexicons if lexicon.is_default]
        self.initial.update(name=MODEL_NAMES[task], lexicons=default, swsd=senses[:1])
        unused = ["features"] * (task != SENTENCE) + ["lexicons", "swsd", *FINETUNING] * (task == SENSE)
        for name in unused:
            del self.fields[name]

    def clean_method(self) -> str:
        return self.cleaned_data["method"] or DEFAULT

    def clean_seed(self) -> int:
        return self.cleaned_data["seed"] or 0


class ModelChoiceForm(forms.Form):
    def __init__(self, *args: Any, models: list[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["model"] = forms.ChoiceField(choices=options(models))


class PasteForm(ModelChoiceForm):
    text = forms.CharField(max_length=MAX_PASTED, widget=forms.Textarea({"rows": 7, "autofocus": True}))
