"""The scheme editor: one page for the scheme, and one for each part, so that a big scheme is never one big form."""

from collections import Counter
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from corpora.models import ProjectScheme
from corpora.scheme import Scheme
from corpora.schemes import editing as scheme_editing
from corpora.schemes.edits import why_no_values
from corpora.schemes.forms import DeleteForm, MergeForm, PartForm, SwitchForm
from corpora.schemes.parts import PROTECTED, Part, warning_for
from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Project, Role
from subjsite.errors import Refusal
from subjsite.pages import SignedIn, project_page, refusals_shown, role_to_post, submit
from subjsite.wording import counted

Action = Callable[..., str]


class Editor:
    """The forms on one page. Each is posted with its name as `action`, and its action returns where to go next."""

    def __init__(self, request: SignedIn, slug: str) -> None:
        self.request = request
        self.project: Project = fetch_project(request.user, slug, role_to_post(request, Role.MANAGER))
        self.scheme: Scheme = ProjectScheme.of(self.project.pk)
        self.manages = request.user.has_role(self.project.pk, Role.MANAGER)
        self.forms: dict[str, BaseForm] = {}
        self.response: HttpResponse | None = None

    def url(self, part: Part | None) -> str:
        if not part:
            return reverse("scheme", args=[self.project.slug])
        return f"{reverse('scheme-part', args=[self.project.slug])}?{urlencode(part.address())}"

    def offer(self, name: str, form_class: Callable[..., BaseForm], act: Action, **options: Any) -> None:
        if self.manages:
            posted = [self.request.POST] if self.request.POST.get("action") == name else []
            self.forms[name] = form_class(*posted, auto_id=f"{name}-%s", **options)
            self.response = self.response or submit(self.forms[name], act)

    def offer_to_add(self, blank: Part) -> None:
        def add(name: str, **settings: Any) -> str:
            part = scheme_editing.add_part(project=self.project, part=blank.named(name), **settings)
            return self.done(f"Added {part}.", part.parent or part)

        self.offer(f"add_{blank.level}", PartForm, add, scheme=self.scheme, part=blank, new=True)

    def done(self, message: str, then: Part | None, changed: int = 0) -> str:
        messages.success(
            self.request, message + (f" That changed {counted(changed, 'annotation')}." if changed else "")
        )
        return self.url(then)

    def page(self, template: str, **context: Any) -> HttpResponse:
        return project_page(self.request, template, self.project, forms=self.forms, **context)


def scheme(request: SignedIn, slug: str) -> HttpResponse:
    editor = Editor(request, slug)

    def switch(built_in: str) -> str:
        scheme_editing.switch_scheme(project=editor.project, built_in=built_in)
        return editor.done("The scheme was replaced.", None)

    editor.offer_to_add(Part(""))
    editor.offer("switch", SwitchForm, switch)
    if editor.response:
        return editor.response
    counts = scheme_editing.sizes_of_types(editor.project) if editor.manages else Counter[str]()
    types = [
        {"found": kind, "url": editor.url(Part(kind.name)), "count": counts[kind.name]} for kind in editor.scheme.types
    ]
    return editor.page("corpora/scheme.html", types=types)


def part(request: SignedIn, slug: str) -> HttpResponse:
    editor = Editor(request, slug)
    try:
        part = Part(**{"type": ""} | {f.name: request.GET[f.name] for f in fields(Part) if f.name in request.GET})
        found = part.within(editor.scheme)
    except Refusal as refusal:
        messages.error(request, f"{refusal} It may have been renamed.")
        return redirect(editor.url(None))
    if request.POST.get("action") == "reorder":
        with refusals_shown(request):
            scheme_editing.change_part(project=editor.project, part=part, values=_reordered(request))
        return redirect(editor.url(part))
    _offer_edits(editor, part)
    if editor.response:
        return editor.response
    uses = scheme_editing.Uses(editor.project, part.type) if editor.manages else None

    def row(child: Part) -> dict[str, Any]:
        facts = {
            "found": child.within(editor.scheme),
            "key": child.key(editor.scheme),
            "count": uses and uses.of(child),
        }
        return {"name": child.name, "url": editor.url(child), **facts}

    return editor.page(
        "corpora/scheme_part.html",
        part=part,
        own=row(part),
        trail=[row(above) for above in (part.parent and part.parent.parent, part.parent) if above],
        warning=warning_for(part),
        attributes=[
            row(replace(part, attribute=a.name)) | {"choices": [(value, a.keys.get(value)) for value in a.values]}
            for a in getattr(found, "attributes", ())
        ],
        slots=[row(replace(part, slot=slot.name)) for slot in getattr(found, "links", ())],
        values=[row(replace(part, value=value)) for value in found.values] if part.level == "attribute" else [],
    )


def _reordered(request: SignedIn) -> list[str]:
    """The values as the page listed them, with the one at `swap` and the one before it changing places."""
    values = request.POST.getlist("values")
    for place in range(1, len(values)):
        if request.POST.get("swap") == str(place):
            values[place - 1], values[place] = values[place], values[place - 1]
    return values


def _offer_edits(editor: Editor, part: Part) -> None:
    project, scheme = editor.project, editor.scheme

    def change(**settings: Any) -> str:
        now, changed = scheme_editing.change_part(project=project, part=part, **settings)
        return editor.done(f"Saved {now}.", now.parent if now.level in ("value", "slot") else now, changed)

    def merge(into: str, prefer: str = "") -> str:
        changed = scheme_editing.merge_part(project=project, part=part, into=into, prefer=prefer)
        return editor.done(f"Merged {part} into {into}.", part.parent, changed)

    def delete(affected: int) -> str:
        changed = scheme_editing.delete_part(project=project, part=part, affected=affected)
        return editor.done(f"Deleted {part}.", part.parent, changed)

    editor.offer("change", PartForm, change, scheme=scheme, part=part)
    if part not in PROTECTED:
        editor.offer("merge", MergeForm, merge, scheme=scheme, part=part)
        editor.offer("delete", DeleteForm, delete)
    if part.level == "type":
        editor.offer_to_add(replace(part, attribute=""))
        editor.offer_to_add(replace(part, slot=""))
    elif part.level == "attribute" and not why_no_values(scheme, part):
        editor.offer_to_add(replace(part, value=""))
