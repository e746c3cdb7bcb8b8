"""The forms of the scheme editor. Each has the fields that suit its part's level."""

from collections.abc import Iterable
from string import ascii_lowercase, digits
from typing import Any

from django import forms

from corpora.scheme import EDITOR_KEYS, Scheme
from corpora.schemes.edits import keys_beside
from corpora.schemes.parts import PROTECTED, Part
from subjsite.accounts.models import BuiltInScheme
from subjsite.forms import options

KINDS = [("choice", "One of a list"), ("flag", "True or false"), ("number", "A number"), ("text", "Free text")]


class Lines(forms.CharField):
    widget = forms.Textarea({"rows": 3})

    def clean(self, value: Any) -> list[str]:
        return [line for line in super().clean(value).splitlines() if line.strip()]


class PartForm(forms.Form):
    """The name and the settings of a part. For a new part, `part` gives only the level and the parent."""

    name = forms.CharField(strip=False)

    def __init__(self, *args: Any, scheme: Scheme, part: Part, new: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if part.level == "attribute":
            if new:
                self.fields["kind"] = forms.ChoiceField(choices=KINDS)
                self.fields["values"] = Lines(required=False, help_text="For a list: one value a line.")
            if new or part.within(scheme).kind == "choice":
                self.fields["ordered"] = forms.BooleanField(required=False, label="The values run from low to high")
        else:
            self.fields["key"] = forms.ChoiceField(required=False, choices=options(_free_keys(scheme, part), "None"))
        if part.level == "slot":
            types = options((kind.name for kind in scheme.types), "Any type")
            self.fields["target"] = forms.ChoiceField(required=False, choices=types, label="Links to")
        if new:
            return
        if part.level == "type":
            self.fields["colour"] = forms.CharField(widget=forms.ColorInput)
        self.initial = vars(part.within(scheme)) | {"name": part.name, "key": part.key(scheme)}
        name = self.fields["name"]
        name.disabled = part in PROTECTED
        name.help_text = "Training and evaluation rely on it." if name.disabled else "Annotations follow a new name."


def _free_keys(scheme: Scheme, part: Part) -> Iterable[str]:
    taken = keys_beside(scheme, part)
    return (key for key in ascii_lowercase + digits if key not in EDITOR_KEYS and taken.get(key, part) == part)


class MergeForm(forms.Form):
    def __init__(self, *args: Any, scheme: Scheme, part: Part, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.part = part
        self.others = [
            name for name in part.siblings(scheme) if name != part.name and part.named(name) not in PROTECTED
        ]
        self.fields["into"] = forms.ChoiceField(
            choices=options(self.others, "Choose…"), label=f"Merge {part.name} into"
        )
        if part.level == "attribute":
            choices = [
                ("", "Stop, and tell me"),
                ("other", "Keep the other's value"),
                ("this", "Keep this one's value"),
            ]
            self.fields["prefer"] = forms.ChoiceField(required=False, choices=choices, label="Where the two differ")

    def clean_prefer(self) -> str:
        return {"this": self.part.name, "other": self.cleaned_data.get("into", "")}.get(self.cleaned_data["prefer"], "")


class DeleteForm(forms.Form):
    affected = forms.IntegerField()


class SwitchForm(forms.Form):
    built_in = forms.ChoiceField(choices=BuiltInScheme.choices, widget=forms.RadioSelect, label="Built-in scheme")
