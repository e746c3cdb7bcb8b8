from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class LexiconConfig(AppConfig):
    name = "lexicon"

    def ready(self) -> None:
        from lexicon import transfer  # noqa: F401
        from lexicon.bootstrapping import running  # noqa: F401  (it registers its kind of job)
        from lexicon.bootstrapping.reranking import delete_ranking
        from lexicon.evidence import reporting  # noqa: F401
        from lexicon.senses import exchange, resources  # noqa: F401
        from lexicon.starter import give_starter

        post_delete.connect(delete_ranking, sender="lexicon.BootstrapRun")
        post_save.connect(give_starter, sender="accounts.Project")
