"""Deleting a model version, with its scores and the layers that it filled."""

from django.db import transaction

from classifiers.models import ModelVersion
from corpora.models import Annotation, Layer
from corpora.updates import touch_layers
from subjsite.accounts import audit
from subjsite.accounts.models import Action
from subjsite.database import ids_in_batches
from subjsite.errors import Refusal
from subjsite.wording import counted, listed


def delete_version(version: ModelVersion) -> None:
    project, name = version.project, str(version)
    if users := project.model_versions.filter(parameters__swsd=name):
        raise Refusal(f"{name} is the SWSD model of {listed(users)}. Delete that first.")
    jobs = project.jobs.active()
    if job := (jobs.filter(params__model=version.pk) | jobs.filter(params__swsd=name)).first():
        raise Refusal(f"A job is using {name}: “{job}”. Let it finish, or cancel it.")
    layers = list(version.applications.values_list("layer", flat=True))
    for ids in ids_in_batches(Annotation.objects.filter(layer__in=layers), 5000):
        with transaction.atomic():  # short, so that annotators' saves get their turn
            touch_layers(predictions := Annotation.objects.filter(pk__in=ids))
            predictions.only("pk").delete()
    with transaction.atomic():
        Layer.objects.filter(pk__in=layers).delete()
        version.delete()
        text = f"Deleted the model {name}, with {counted(len(layers), 'layer')} of predictions."
        audit.record(Action.DELETION, text, project=project)
