"""A document's comments, and the project's open flags."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from corpora.editing.commenting import add_comment, comments_on, open_flags, set_flag
from corpora.models import Comment, Document
from corpora.models.comments import MAX_COMMENT
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Role
from subjsite.pages import SignedIn, bound, page_of, project_page, role_to_post, submit


class CommentForm(forms.Form):
    text = forms.CharField(required=False, max_length=MAX_COMMENT, label="Comment", widget=forms.Textarea({"rows": 2}))
    flagged = forms.BooleanField(required=False, label="Flag for discussion")
    layer = forms.CharField(required=False)
    start = forms.IntegerField(required=False, widget=forms.HiddenInput)
    end = forms.IntegerField(required=False, widget=forms.HiddenInput)


def comments(request: SignedIn, pk: int) -> HttpResponse:
    rows = Document.objects.select_related("corpus__project")
    document = fetch(request.user, rows, role_to_post(request, Role.ANNOTATOR), pk=pk)

    def post(**values: Any) -> str:
        add_comment(author=request.user, document=document, **values)
        return request.path

    form, found = bound(CommentForm, request), list(comments_on(document, request.user))
    threads = sorted({comment.layer.name for comment in found if comment.layer.user_id != request.user.pk})
    context = {"document": document, "comments": found, "threads": threads, "form": form}
    return submit(form, post) or project_page(request, "corpora/_comments.html", document.corpus.project, **context)


@require_POST
def resolve(request: SignedIn, pk: int) -> HttpResponse:
    comment = fetch(request.user, Comment, Role.ANNOTATOR, pk=pk)
    set_flag(user=request.user, comment=comment, flagged=False)
    if "HX-Request" in request.headers:
        return redirect("comments", comment.document_id)
    return redirect("discussion", comment.document.corpus.project.slug)


def discussion(request: SignedIn, slug: str) -> HttpResponse:
    project = fetch_project(request.user, slug)
    return project_page(
        request, "corpora/discussion.html", project, page=page_of(request, open_flags(project, request.user))
    )


urlpatterns = [
    path("documents/<int:pk>/comments/", comments, name="comments"),
    path("comments/<int:pk>/resolve/", resolve, name="resolve"),
    path("projects/<str:slug>/discussion/", discussion, name="discussion"),
]
