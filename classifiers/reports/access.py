"""Fetching what a report is about. Scores rest on people's labels, so a blind annotator gets none."""

from classifiers.models import Application, ModelVersion
from corpora.agreement.measuring import require_sighted
from corpora.models import Layer
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.models import Project, Role, User

SCORES = "a model's scores"
ANSWERS = "a model's answers"  # on a text that it learned from, they repeat that text's labels


def fetch_scored(user: User, pk: int) -> ModelVersion:
    version = fetch(user, ModelVersion.objects.select_related("project"), pk=pk)
    require_sighted(user, version.project, SCORES)
    return version


def fetch_comparable(user: User, slug: str) -> Project:
    require_sighted(user, project := fetch_project(user, slug), SCORES)
    return project


def fetch_application(user: User, layer: int, role: Role = Role.VIEWER) -> Application:
    layers = Layer.objects.select_related("corpus__project", "application__model")
    return fetch(user, layers, role, pk=layer, application__isnull=False).application
