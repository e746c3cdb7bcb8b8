from django.apps import AppConfig
from django.db.models.signals import post_delete

from corpora.signals import documents_changed, training_texts_wanted


class ClassifiersConfig(AppConfig):
    name = "classifiers"

    def ready(self) -> None:
        from classifiers import applying, evaluating, training, versions  # noqa: F401  (they register kinds of job)
        from classifiers.active import curves  # noqa: F401
        from classifiers.experiments import running  # noqa: F401

        for sender in ("classifiers.ModelVersion", "classifiers.Evaluation"):
            post_delete.connect(versions.delete_files, sender=sender)
        post_delete.connect(versions.delete_network, sender="classifiers.ModelVersion")
        documents_changed.connect(applying.forget_counts)
        training_texts_wanted.connect(evaluating.training_texts)
