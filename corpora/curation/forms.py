from typing import Any

from django import forms
from django.http import QueryDict

from corpora.curation.drawing import SHARES
from corpora.models import Document
from corpora.records import SPLITS
from subjsite.database import MAX_ID
from subjsite.errors import Refusal
from subjsite.forms import options
from subjsite.jsontext import json_text, load_json


def whole_number(text: str) -> int:
    """An id or an offset from a page's own controls."""
    if not (text.isdecimal() and len(text) < len(str(MAX_ID))):
        raise Refusal("The page sent something unreadable. Reload it and choose again.")
    return int(text)


class SplitsForm(forms.Form):
    train = forms.IntegerField(initial=SHARES["train"], min_value=0, max_value=100, label="Train, %")
    dev = forms.IntegerField(initial=SHARES["dev"], min_value=0, max_value=100, label="Dev, %")
    test = forms.IntegerField(initial=SHARES["test"], min_value=0, max_value=100, label="Test, %")
    seed = forms.IntegerField(initial=0, help_text="The same seed, shares and texts give the same splits.")
    overwrite = forms.BooleanField(
        required=False,
        label="Overwrite existing splits",
        help_text="Otherwise the shares apply to the documents that have no split yet.",
    )


class BoundariesForm(forms.Form):
    sentences = forms.RegexField(r"^\d{1,9}-\d{1,9}( \d{1,9}-\d{1,9})*$")
    revision = forms.CharField()

    def clean_sentences(self) -> list[list[int]]:
        return [[int(offset) for offset in span.split("-")] for span in self.cleaned_data["sentences"].split()]


class DocumentForm(forms.Form):
    """Metadata comes as rows of a `key` and a `value`."""

    split = forms.ChoiceField(required=False, choices=options(SPLITS, "None"))
    subsets = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}), help_text="One a line.")

    def __init__(self, *args: Any, document: Document) -> None:
        super().__init__(*args)
        self.initial = {"split": document.split, "subsets": "\n".join(document.subsets)}
        self.stored = document.metadata

    @property
    def rows(self) -> list[tuple[str, str]]:
        if isinstance(self.data, QueryDict):
            return list(zip(self.data.getlist("key"), map(_lines, self.data.getlist("value")), strict=False))
        return [(key, _written(value)) for key, value in self.stored.items()]

    def clean_subsets(self) -> list[str]:
        return self.cleaned_data["subsets"].splitlines()

    def clean(self) -> dict[str, Any]:
        metadata = {}
        for key, text in self.rows:
            if "\0" in key + text:
                raise forms.ValidationError("Metadata cannot hold a NUL character.")
            key = key if key in self.stored else key.strip()
            if key in metadata:
                raise forms.ValidationError(f'“{key}” is there twice. For several values, write ["one", "two"].')
            if key or (key in self.stored and text):
                metadata[key] = self._read(key, text)
            elif text.strip():
                raise forms.ValidationError(f"The value “{text[:40]}” needs a name.")
        return {**self.cleaned_data, "metadata": metadata}

    def _read(self, key: str, text: str) -> Any:
        """A value that was not touched stays exactly as it is, and text such as "2019" does not become a number."""
        if key in self.stored and text == _written(self.stored[key]):
            return self.stored[key]
        try:
            value = load_json(text)
        except Refusal:
            return text
        return text if isinstance(self.stored.get(key), str) and not isinstance(value, list | dict) else value


def _written(value: Any) -> str:
    return _lines(value) if isinstance(value, str) else json_text(value)


def _lines(text: str) -> str:
    """Browsers send every line break as CRLF."""
    return text.replace("\r\n", "\n").replace("\r", "\n")
