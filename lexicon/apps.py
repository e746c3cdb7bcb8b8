from django.apps import AppConfig
from django.db.models.signals import post_save


class LexiconConfig(AppConfig):
    name = "lexicon"

    def ready(self) -> None:
        from lexicon.bootstrapping import running  # noqa: F401  (it registers its kind of job)
        from lexicon.starter import give_starter

        post_save.connect(give_starter, sender="accounts.Project")
