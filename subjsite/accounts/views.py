from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from knox.models import AuthToken

from subjsite.accounts import projects
from subjsite.accounts.access import fetch_project
from subjsite.accounts.forms import ConfirmForm, NewProjectForm, SettingsForm
from subjsite.accounts.members import issue_token
from subjsite.accounts.models import Project, Role, User
from subjsite.accounts.signin import tokens
from subjsite.pages import SignedIn, bound, project_page, submit


@login_not_required
def sign_in_by_link(request: HttpRequest, pk: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=pk, is_active=True).first()
    if tokens.check_token(user, token):
        login(request, user)
    elif not request.user.is_authenticated:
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
    own = AuthToken.objects.filter(user=request.user)
    if key := request.POST.get("revoke"):
        own.filter(token_key=key).delete()
        return redirect("account")
    token = issue_token(request.user) if request.method == "POST" else None
    return render(request, "accounts/account.html", {"tokens": own.order_by("created"), "new_token": token})
