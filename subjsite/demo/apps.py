from django.apps import AppConfig


class DemoConfig(AppConfig):
    name = "subjsite.demo"

    def ready(self) -> None:
        from subjsite.demo import loading  # noqa: F401  (it registers its kinds of job)
