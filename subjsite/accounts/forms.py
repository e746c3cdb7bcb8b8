from django import forms


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=100)
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 3}))


class ConfirmForm(forms.Form):
    """Asks for a name to be typed before something is deleted for good."""

    name = forms.CharField()

    def __init__(self, *args: object, expected: str) -> None:
        super().__init__(*args)  # type: ignore[arg-type]
        self.expected = expected
        self.fields["name"].label = f"Type “{expected}” to confirm"

    def clean_name(self) -> str:
        if self.cleaned_data["name"] != self.expected:
            raise forms.ValidationError("That is not the name, so nothing was deleted.")
        return self.expected
