from typing import Any

from django import forms

from corpora.facets import facet_values
from corpora.labels import STATUSES
from corpora.records import SPLITS
from corpora.scheme import Scheme
from corpora.search import MAX_QUERY
from subjsite.accounts.models import Project
from subjsite.forms import options


class LabelFilterForm(forms.Form):
    type = forms.CharField(required=False, strip=False)
    attribute = forms.CharField(required=False, strip=False)
    label = forms.CharField(required=False, strip=False)
    by = forms.CharField(required=False, strip=False)

    def label_choices(self, scheme: Scheme) -> dict[str, list[str]]:
        """What corpora/_label_filter.html offers, which depends on what is chosen already."""
        kind = scheme.type(self.data.get("type", ""))
        attribute = kind.attribute(self.data.get("attribute", "")) if kind else None
        return {
            "types": [kind.name for kind in scheme.types],
            "attributes": [attribute.name for attribute in kind.attributes] if kind else [],
            "labels": (["true", "false"] if attribute.kind == "flag" else attribute.values) if attribute else [],
        }


class DocumentFilterForm(LabelFilterForm):
    status = forms.ChoiceField(required=False, choices=[("", "Any"), *STATUSES.items()])
    q = forms.CharField(required=False, max_length=MAX_QUERY)
    subset = forms.CharField(required=False)
    split = forms.ChoiceField(required=False, choices=options(SPLITS, "Any"))
    key = forms.CharField(required=False)
    value = forms.CharField(required=False, strip=False)


class SelectionForm(forms.Form):
    """The documents that a job reads."""

    corpora = forms.MultipleChoiceField(widget=forms.CheckboxSelectMultiple)
    subsets = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple, label="Only these subsets")
    split = forms.ChoiceField(required=False, choices=options(SPLITS, "Any"), label="Only this split")

    folded = ["subsets", "split"]

    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        corpora = list(project.corpora.all())
        self.offer("corpora", options(corpus.name for corpus in corpora))
        self.initial.setdefault("corpora", [corpus.name for corpus in corpora if len(corpora) == 1])
        if subsets := facet_values(corpora):
            self.offer("subsets", options(subsets))
        else:
            del self.fields["subsets"]

    def offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices
