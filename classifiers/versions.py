"""Storing, finding and loading model versions. They are JSON, so that no library upgrade can orphan one."""

import uuid
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any, NamedTuple

import orjson
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max
from django.utils.module_loading import import_string

from classifiers.algorithms.allwords.starter import starter
from classifiers.algorithms.finetuned.learners import FINETUNED_LEARNERS, FineTuned
from classifiers.algorithms.finetuned.network import Network
from classifiers.algorithms.learning import Learner
from classifiers.algorithms.resources import Resources, Senses, senses_from
from classifiers.algorithms.tasks import EXPRESSION, POLARITY, SPANS
from classifiers.models import Evaluation, ModelVersion
from corpora.records import SENSE, SENTENCE
from subjsite.accounts.models import Project
from subjsite.accounts.projects import named
from subjsite.errors import Refusal

Predictor = Learner | Senses
DEFAULT, PAPER, RULES = "default", "paper", "rules"
FINETUNED = "finetuned"
ENCODER = "encoder"
STARTER = "starter"  # the name of the sense model that ships with Subjsite
# Each task's methods, the best first, as paths inside classifiers.algorithms. They are imported when they are used.
METHODS: dict[str, dict[str, str]] = {
    SENTENCE: {
        ENCODER: "encoded.learners.Sentences",
        PAPER: "sentences.bayes.NaiveBayes",
        "selftrained": "sentences.selftrained.SelfTrained",
        RULES: "rules.RuleModel",
    },
    SENSE: {ENCODER: "allwords.model.AllWords", PAPER: "swsd.SenseModel"},
    EXPRESSION: {ENCODER: "encoded.learners.ClueUses", PAPER: "contextual.learners.ExpressionLearner"},
    POLARITY: {ENCODER: "encoded.learners.Polarities", PAPER: "contextual.learners.PolarityLearner"},
    SPANS: {ENCODER: "spans.encoded.EncodedSpans"},
}
for task, reader in FINETUNED_LEARNERS.items():
    METHODS.setdefault(task, {})[FINETUNED] = f"finetuned.learners.{reader.__name__}"
METHODS_HELP = "; ".join(f"{task}: {', '.join([DEFAULT, *methods])}" for task, methods in METHODS.items())


def learner_class(task: str, method: str) -> type[Learner]:
    return import_string(f"classifiers.algorithms.{METHODS[task][method]}")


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
    if isinstance(predictor, Learner):
        data = {"model": predictor.resources.to_data(), "learned": predictor.learned()}
    else:
        data = {"model": predictor.to_data()}
    content = ContentFile(orjson.dumps(data | {"seen": sorted(seen)}))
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


def means_starter(project: Project, name: str) -> bool:
    """A project's own model of that name comes first."""
    return name == STARTER and not project.model_versions.filter(name=name).exists()


def load_named(project: Project, name: str) -> Loaded:
    return Loaded(*starter()) if means_starter(project, name) else load(version_named(project, name))


def load(version: ModelVersion) -> Loaded:
    return _load(str(version.file.name), version.task, version.method, version.network.name)


@lru_cache(maxsize=4)
def _load(file_name: str, task: str, method: str, network: str | None) -> Loaded:
    with default_storage.open(file_name) as file:
        data = orjson.loads(file.read())
    if task == SENSE:
        return Loaded(senses_from(data["model"]), frozenset(data["seen"]))
    learner = learner_class(task, method)(Resources.from_data(data["model"]))
    learner.restore(data.get("learned", {}))
    if isinstance(learner, FineTuned):
        learner.network = _network(network)
    return Loaded(learner, frozenset(data["seen"]))


@lru_cache(maxsize=1)
def _network(file_name: str) -> Network:
    with default_storage.open(file_name) as file:
        return Network.read(file)


def delete_network(instance: ModelVersion, **_: Any) -> None:
    """With the last of the models that share it."""
    if (name := instance.network.name) and not ModelVersion.objects.filter(network=name).exists():
        transaction.on_commit(partial(default_storage.delete, name))


def delete_files(instance: ModelVersion | Evaluation, **_: Any) -> None:
    for file in filter(
        None, [instance.cases, instance.file] if isinstance(instance, ModelVersion) else [instance.cases]
    ):
        transaction.on_commit(partial(default_storage.delete, str(file.name)))
