from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_delete, post_migrate, post_save


class CorporaConfig(AppConfig):
    name = "corpora"

    def ready(self) -> None:
        from corpora import importing, search  # noqa: F401  (importing registers the kinds of job)
        from corpora.adjudication import whole_corpus  # noqa: F401
        from corpora.agreement import background  # noqa: F401
        from corpora.snapshots import freezing

        post_save.connect(give_scheme, sender="accounts.Project")
        post_delete.connect(freezing.delete_files_of, sender="accounts.Project")
        post_migrate.connect(search.install_indexes, sender=self)


def give_scheme(instance: Any, created: bool, raw: bool, **_: Any) -> None:
    from corpora.models import ProjectScheme
    from corpora.schemes.built_in import BUILT_IN

    if created and not raw:
        ProjectScheme.store(instance.pk, BUILT_IN[instance.first_scheme]())
