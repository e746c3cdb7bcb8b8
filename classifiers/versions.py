"""Storing, finding and loading model versions. They are JSON, so that no library upgrade can orphan one."""

import uuid
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import orjson
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max

from classifiers.algorithms.rules import RuleModel
from classifiers.algorithms.swsd import SenseModel
from classifiers.models import ModelVersion
from corpora.records import SENSE, SENTENCE
from subjsite.accounts.models import Project
from subjsite.accounts.projects import named
from subjsite.errors import Refusal

Predictor = RuleModel | SenseModel
# Each task's methods. The first is what `default` means.
METHODS: dict[str, dict[str, type[Predictor]]] = {SENTENCE: {"rules": RuleModel}, SENSE: {"paper": SenseModel}}


class Loaded(NamedTuple):
    predictor: Predictor
    seen: frozenset[str]  # hashes of the texts that it learned from


def store_version(
    project: Project, predictor: Predictor, seen: Iterable[str], *, name: str, **fields: Any
) -> ModelVersion:
    """Call this in a transaction."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    versions = project.model_versions.filter(name=name)
    check_task(project, name, fields["task"])
    number = (versions.aggregate(last=Max("version"))["last"] or 0) + 1
    content = ContentFile(orjson.dumps({"model": predictor.to_data(), "seen": sorted(seen)}))
    file = default_storage.save(f"models/{uuid.uuid4().hex}.json", content)
    return project.model_versions.create(name=name, version=number, file=file, **fields)


def check_task(project: Project, name: str, task: str) -> None:
    if other := project.model_versions.filter(name=name).exclude(task=task).first():
        raise Refusal(f"“{name}” is a {other.task} model. Choose another name for a {task} model.", field="name")


def version_named(project: Project, name: str, *, field: str | None = None) -> ModelVersion:
    """NAME is the newest version, and NAME@2 the second."""
    name, _, number = name.partition("@")
    newest = named(project.model_versions.all(), name, field=field)
    if not number:
        return newest
    for version in project.model_versions.filter(name=name):
        if str(version.version) == number:
            return version
    raise Refusal(f"“{name}” has no version {number}. Its newest is {newest.version}.", field=field)


def load(version: ModelVersion) -> Loaded:
    return _load(str(version.file.name), version.task, version.method)


@lru_cache(maxsize=4)
def _load(file_name: str, task: str, method: str) -> Loaded:
    with default_storage.open(file_name) as file:
        data = orjson.loads(file.read())
    return Loaded(METHODS[task][method].from_data(data["model"]), frozenset(data["seen"]))


def delete_file(instance: ModelVersion, **_: Any) -> None:
    transaction.on_commit(lambda: default_storage.delete(str(instance.file.name)))
