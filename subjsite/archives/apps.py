from django.apps import AppConfig
from django.db.models.signals import post_delete


class ArchivesConfig(AppConfig):
    name = "subjsite.archives"

    def ready(self) -> None:
        from subjsite.archives.projects import exporting, importing  # noqa: F401  (they register kinds of job)

        post_delete.connect(exporting.delete_file, sender="archives.ProjectExport")
