from django.apps import AppConfig
from django.db.models.signals import post_delete


class JobsConfig(AppConfig):
    name = "subjsite.jobs"

    def ready(self) -> None:
        from subjsite.jobs.queueing import delete_upload

        post_delete.connect(delete_upload, sender="jobs.Job")
