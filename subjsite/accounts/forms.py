from django import forms

from subjsite.accounts import tokens
from subjsite.accounts.invitations import DAYS, MAX_DAYS
from subjsite.accounts.models import BuiltInScheme, Role


class ProjectForm(forms.Form):
    name = forms.CharField(max_length=100)
    description = forms.CharField(required=False, max_length=2000, widget=forms.Textarea({"rows": 3}))


class NewProjectForm(ProjectForm):
    first_scheme = forms.ChoiceField(
        required=False,
        choices=BuiltInScheme.choices,
        initial=BuiltInScheme.MPQA,
        widget=forms.RadioSelect,
        label="Scheme to start from",
        help_text="You can change it later.",
    )


class SettingsForm(ProjectForm):
    blind = forms.BooleanField(
        required=False,
        label="Annotators work blind",
        help_text="They see only their own annotations and progress. Viewers, curators and managers see all.",
    )


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices, initial=Role.ANNOTATOR)


class InvitationForm(RoleForm):
    note = forms.CharField(required=False, max_length=100, label="Who it is for", help_text="A reminder for managers.")
    days = forms.IntegerField(min_value=1, max_value=MAX_DAYS, initial=DAYS, label="Days until it expires")

    folded = ["days"]


class TokenForm(forms.Form):
    name = forms.CharField(required=False, max_length=100, label="What it is for")
    days = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=tokens.MAX_DAYS,
        label="Days until it expires",
        help_text="Leave it empty for a token that lasts until you revoke it.",
    )
    read_only = forms.BooleanField(
        required=False, label="Read-only", help_text="It can read and export, but not write."
    )


def _new_password(label: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, help_text=help_text, strip=False, widget=widget)


class NewcomerForm(forms.Form):
    username = forms.CharField(
        max_length=150,
        label="User name",
        widget=forms.TextInput({"autocomplete": "username"}),
        help_text="Your colleagues see it beside your annotations.",
    )
    password = _new_password("Password", "At least 8 characters, and not a common one.")
    again = _new_password("Password, again")

    def clean_again(self) -> str:
        if self.cleaned_data["again"] != self.data.get("password"):
            raise forms.ValidationError("The two passwords differ.")
        return self.cleaned_data["again"]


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
