from django.apps import AppConfig
from django.db.models.signals import post_save


class LexiconConfig(AppConfig):
    name = "lexicon"

    def ready(self) -> None:
        from lexicon import bootstrapping, lexicons  # noqa: F401  (they register their kinds of job)
        from lexicon.starter import give_starter

        post_save.connect(give_starter, sender="accounts.Project")
