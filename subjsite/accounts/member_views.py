"""The pages for a project's members and invitations."""

from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from subjsite.accounts import invitations
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.forms import InvitationForm, NewcomerForm, RoleForm
from subjsite.accounts.limits import count_wrong_link, limit_wrong_links
from subjsite.accounts.members import change_role, members_of, remove_member
from subjsite.accounts.models import Invitation, Membership, Project, Role, User
from subjsite.errors import Refusal
from subjsite.pages import SignedIn, bound, project_page, refusals_shown, role_to_post, submit


@never_cache
def members(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug, role_to_post(request, Role.MANAGER))
    form, link = bound(InvitationForm, request), None
    if form.is_valid():
        _, path = invitations.invite(project=project, author=request.user, **form.cleaned_data)
        form, link = InvitationForm(), request.build_absolute_uri(path)
    return project_page(
        request,
        "accounts/members.html",
        project,
        members=members_of(project),
        invitations=project.invitations.pending(),
        roles=Role.values,
        form=form,
        new_link=link,
    )


@require_POST
def set_role(request: SignedIn, pk: int) -> HttpResponse:
    member = fetch(request.user, Membership, Role.MANAGER, pk=pk)
    if (form := RoleForm(request.POST)).is_valid():
        with refusals_shown(request):
            change_role(member=member, **form.cleaned_data)
            messages.success(request, f"{member.user} now has the {member.role} role.")
    else:
        messages.error(request, "Choose one of the roles.")
    return redirect("members", member.project.slug)


def remove(request: SignedIn, pk: int) -> HttpResponse:
    member = fetch(request.user, Membership, Role.MANAGER, pk=pk)
    if request.method != "POST":
        return project_page(request, "accounts/remove_member.html", member.project, member=member)
    with refusals_shown(request):
        remove_member(member)
        messages.success(request, f"Removed {member.user} from {member.project}. Their work stays.")
        if member.user == request.user:
            return redirect("home")
    return redirect("members", member.project.slug)


@require_POST
def revoke(request: SignedIn, pk: int) -> HttpResponse:
    invitation = fetch(request.user, Invitation, Role.MANAGER, pk=pk)
    invitations.revoke_invitation(invitation)
    messages.success(request, "That link no longer works.")
    return redirect("members", invitation.project.slug)


@login_not_required
@never_cache
@sensitive_post_parameters()
@rate_limit(action="signup")
@limit_wrong_links
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST uses the link up, because mail and chat programs open links to preview them."""
    try:
        invitation = invitations.invitation_for(secret)
        if request.method == "POST" and isinstance(request.user, User):
            return redirect(welcome(request, invitations.accept_invitation(invitation=invitation, user=request.user)))
    except Refusal as refusal:
        count_wrong_link(request)
        return render(request, "accounts/join.html", {"refusal": refusal}, status=404)

    def enrol(username: str, password: str, again: str) -> Project:
        member = invitations.accept_as_newcomer(invitation=invitation, username=username, password=password)
        login(request, member.user)
        return welcome(request, member)

    form = bound(NewcomerForm, request)
    context = {"invitation": invitation, "secret": secret, "form": form}
    return submit(form, enrol) or render(request, "accounts/join.html", context)


def welcome(request: HttpRequest, member: Membership) -> Project:
    messages.success(request, f"You have the {member.role} role in {member.project}.")
    return member.project
