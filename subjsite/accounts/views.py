from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from subjsite.accounts import audit, projects
from subjsite.accounts.access import fetch_project
from subjsite.accounts.forms import ConfirmForm, NewProjectForm, SettingsForm, TokenForm
from subjsite.accounts.identities import identities
from subjsite.accounts.limits import count_wrong_link, limit_wrong_links
from subjsite.accounts.models import Action, Project, Role, User
from subjsite.accounts.signin import tokens
from subjsite.accounts.tokens import issue_token, revoke_token, tokens_of
from subjsite.pages import SignedIn, bound, project_page, submit


@login_not_required
@limit_wrong_links
def sign_in_by_link(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=pk, is_active=True).first()
    if tokens.check_token(user, token):
        with transaction.atomic():
            audit.record(Action.ACCOUNT, "Signed in with a link.", user=user)
            login(request, user)
        return redirect("home")
    count_wrong_link(request)
    if not request.user.is_authenticated:
        messages.error(
            request, "That link has been used or has expired. `subjsite sign_in_link USER` prints a new one."
        )
    return redirect("home")


def home(request: SignedIn) -> HttpResponse:
    form = bound(NewProjectForm, request)
    return submit(form, lambda **values: projects.create_project(manager=request.user, **values)) or render(
        request, "accounts/home.html", {"projects": Project.objects.visible_to(request.user), "form": form}
    )


def project_settings(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.MANAGER)

    def save(**changes: object) -> str:
        projects.change_project(project, **changes)
        messages.success(request, "Saved.")
        return request.path

    form = bound(SettingsForm, request, initial=model_to_dict(project))
    return submit(form, save) or project_page(request, "accounts/settings.html", project, form=form)


def delete_project(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, Role.MANAGER)
    form = bound(ConfirmForm, request, expected=project.name)
    if not form.is_valid():
        return project_page(request, "accounts/delete_project.html", project, form=form)
    projects.delete_project(project)
    messages.success(request, f"Deleted {project.name}.")
    return redirect("home")


@never_cache
def account(request: SignedIn) -> HttpResponse:
    if key := request.POST.get("revoke"):
        revoke_token(request.user, key)
        return redirect("account")
    form = bound(TokenForm, request)
    token = issue_token(request.user, **form.cleaned_data) if form.is_valid() else None
    context = {"tokens": tokens_of(request.user), "new_token": token, "now": timezone.now()}
    context["identities"] = identities().filter(user=request.user)
    return render(request, "accounts/account.html", context | {"form": TokenForm() if token else form})
