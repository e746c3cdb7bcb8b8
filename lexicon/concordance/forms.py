from typing import Any

from django import forms

from corpora.curation.forms import whole_number
from corpora.forms import LabelFilterForm
from corpora.records import SPLITS
from corpora.scheme import Attribute, Scheme
from corpora.search import MAX_QUERY
from lexicon.clues import ANY_POS, POLARITIES, STRENGTHS, TAGS
from lexicon.concordance.searching import KINDS, SORTS
from subjsite.errors import Refusal
from subjsite.forms import options


class ConcordanceForm(LabelFilterForm):
    find = forms.ChoiceField(required=False, choices=options(KINDS))
    q = forms.CharField(required=False, max_length=MAX_QUERY)
    pos = forms.ChoiceField(
        required=False, label="Part of speech", choices=options((pos for pos in TAGS if pos != ANY_POS), "Any")
    )
    lexicon = forms.CharField(required=False)
    set = forms.CharField(required=False)
    strength = forms.ChoiceField(required=False, choices=options(STRENGTHS, "Any"))
    polarity = forms.ChoiceField(required=False, choices=options(POLARITIES, "Any"))
    corpus = forms.CharField(required=False)
    subset = forms.CharField(required=False)
    split = forms.ChoiceField(required=False, choices=options(SPLITS, "Any"))
    sort = forms.ChoiceField(required=False, choices=options(SORTS))


class BulkLabelForm(forms.Form):
    """A type, and a field for each attribute of every type. Only those of the chosen type are read."""

    def __init__(self, *args: Any, scheme: Scheme, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.auto_id = "label-%s"
        self.scheme = scheme
        self.fields["type"] = forms.ChoiceField(label="Label as", choices=options(kind.name for kind in scheme.types))
        self.fields["gold"] = forms.BooleanField(
            required=False, label="In", widget=forms.Select(choices=[("", "my layer"), ("true", "gold")])
        )
        for kind in scheme.types:
            self.fields |= {f"{kind.name}:{attribute.name}": _field(attribute) for attribute in kind.attributes}

    def by_type(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(kind.name, [self[f"{kind.name}:{a.name}"] for a in kind.attributes]) for kind in self.scheme.types]

    def choices(self) -> dict[str, Any]:
        """The arguments for `label_spans`."""
        if not self.is_valid():
            raise Refusal("The scheme no longer has this label. Choose again.")
        data: Any = self.data
        name = self.cleaned_data["type"]
        values = {field.label: self.cleaned_data[field.name] for field in dict(self.by_type())[name]}
        places = (hit.partition("-") for hit in data.getlist("hit"))
        return {
            "spans": [tuple(map(whole_number, (pk, *rest.partition("-")[::2]))) for pk, _, rest in places],
            "type": name,
            "attributes": {name: _whole(value) for name, value in values.items() if value not in ("", None)},
            "gold": self.cleaned_data["gold"],
        }


def _field(attribute: Attribute) -> forms.Field:
    common: dict[str, Any] = {"required": False, "label": attribute.name}
    if attribute.kind == "choice":
        return forms.ChoiceField(choices=options(attribute.values, "—"), **common)
    if attribute.kind == "flag":
        return forms.NullBooleanField(widget=forms.Select(choices=options(["true", "false"], "—")), **common)
    return forms.FloatField(**common) if attribute.kind == "number" else forms.CharField(**common)


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value
