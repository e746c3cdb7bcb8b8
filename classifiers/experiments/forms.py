from typing import Any

from django import forms

from classifiers.experiments.running import MAX_FOLDS, PAPERS
from corpora.facets import facet_values
from corpora.forms import SelectionForm
from corpora.models import Corpus
from corpora.records import SENSE, SENTENCE
from corpora.reference import Reference
from corpora.selection import Selection
from subjsite.accounts.models import Project
from subjsite.forms import options


def _boxes(label: str, help_text: str, *, required: bool = False) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label, help_text=help_text, required=required, widget=forms.CheckboxSelectMultiple
    )


class ExperimentForm(SelectionForm):
    lexicons = _boxes("Lexicons", "Their clues and word classes are pooled.", required=True)
    sense_corpora = _boxes("Sense-tagged corpora", "With none, the tags come from the corpora above.")
    features = _boxes("Feature sets", "With none, all are used.")
    scored_subsets = _boxes("Score only these subsets", "The other documents are still learned from.")
    folds = forms.IntegerField(required=False, min_value=2, max_value=MAX_FOLDS, help_text="Empty means the paper's.")
    seed = forms.IntegerField(initial=0, help_text="It deals the documents into folds.")

    folded = [*SelectionForm.folded, "scored_subsets", "features", "folds", "seed"]
    field_order = ["corpora", "lexicons", "sense_corpora", *folded]

    def __init__(self, *args: Any, project: Project, name: str, **kwargs: Any) -> None:
        super().__init__(*args, project=project, **kwargs)
        paper, lexicons, corpora = PAPERS[name], list(project.lexicons.all()), list(project.corpora.all())
        tagged = _labelled(corpora, SENSE) if paper.reads_senses else []
        self.initial["corpora"] = _labelled(corpora, SENTENCE) or tagged
        self.offer("lexicons", options(lexicon.name for lexicon in lexicons))
        self.initial.update(lexicons=[lexicon.name for lexicon in lexicons if lexicon.is_default], sense_corpora=tagged)
        for field, values in {
            "sense_corpora": tagged,
            "features": paper.features,
            "scored_subsets": facet_values(corpora),
        }.items():
            if values:
                self.offer(field, options(values))
            else:
                del self.fields[field]


def _labelled(corpora: list[Corpus], label_type: str) -> list[str]:
    """The names of those that seem to have such labels."""
    return [
        c.name for c in corpora if Reference([c.pk]).labelled(Selection([c.pk], []).documents(), label_type).exists()
    ]
