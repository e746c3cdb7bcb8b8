"""What the page views share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Page
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from rest_framework.serializers import Serializer

from subjsite.accounts.models import Project, Role, User
from subjsite.errors import Refusal
from subjsite.paginator import Paginator


class SignedIn(HttpRequest):
    """A request that LoginRequiredMiddleware has let through."""

    user: User


def project_page(request: SignedIn, template: str, project: Project, **context: Any) -> HttpResponse:
    access = {"may": request.user.rights_in(project.pk), "blind": request.user.blind_in(project)}
    return render(request, template, {"project": project, **access, **context})


def role_to_post(request: HttpRequest, role: Role) -> Role:
    """For a page that any member may read, and whose form needs this role."""
    return role if request.method == "POST" else Role.VIEWER


def bound(form_class: Callable[..., Any], request: HttpRequest, **options: Any) -> Any:
    """The form, filled with what was posted, if anything was."""
    return form_class(*((request.POST, request.FILES) if request.method == "POST" else ()), **options)


def checked(serializer: type[Serializer], data: Any) -> dict[str, Any]:
    """An address's or a form's values, for a page that takes the same as REST."""
    if not (values := serializer(data=data)).is_valid():
        raise Refusal(f"There is a value that cannot be used for: {', '.join(values.errors)}.")
    return dict(values.validated_data)


def submit(form: BaseForm, act: Callable[..., Any]) -> HttpResponse | None:
    """Call `act` with a valid form's values and go to what it returns. A refusal becomes the form's error."""
    if not form.is_valid():
        return None
    try:
        return redirect(act(**form.cleaned_data))
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))
        return None


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        messages.error(request, str(refusal))


def page_of(request: HttpRequest, items: Any, size: int = 50, *, count: int | None = None) -> Page:
    return Paginator(items, size, count=count).get_page(request.GET.get("page"))
