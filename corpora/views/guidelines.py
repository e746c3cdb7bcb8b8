"""Reading and editing the guidelines."""

from django import forms
from django.http import HttpResponse
from django.urls import reverse

from corpora.models import Guidelines
from corpora.team.guidelines import MAX_GUIDELINES, publish_guidelines
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.errors import Conflict
from subjsite.pages import SignedIn, bound, project_page, submit


class GuidelinesForm(forms.Form):
    text = forms.CharField(
        max_length=MAX_GUIDELINES,
        widget=forms.Textarea({"rows": 18}),
        help_text="Markdown: # Heading, **bold**, *italic*, - list, > example, [text](address) and tables.",
    )
    based_on = forms.IntegerField(required=False, widget=forms.HiddenInput)


def guidelines(request: SignedIn, slug: str, pk: int | None = None) -> HttpResponse:
    project = fetch_project(request.user, slug)
    versions = project.guidelines.select_related("author")
    version = versions.first() if pk is None else fetch(request.user, versions, pk=pk)
    return project_page(request, "corpora/guidelines.html", project, version=version, versions=versions.defer("text"))


def edit(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.CURATOR)
    current = project.guidelines.first()
    form = bound(
        GuidelinesForm, request, initial={"text": current and current.text, "based_on": current and current.pk}
    )

    def publish(text: str, based_on: int | None) -> str:
        try:
            publish_guidelines(project=project, author=request.user, text=text, based_on=based_on or 0)
        except Conflict:
            # The page now shows the other version, so a second try is an informed one.
            form.data = {"text": text, "based_on": current and current.pk}
            raise
        return reverse("guidelines", args=[slug])

    previewing = "preview" in request.POST
    preview = Guidelines(text=form.cleaned_data["text"]) if previewing and form.is_valid() else None
    return (None if previewing else submit(form, publish)) or project_page(
        request, "corpora/edit_guidelines.html", project, form=form, preview=preview
    )
