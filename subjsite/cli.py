"""The `subjsite` command, which `manage.py` also runs."""

import gc
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, ManagementUtility, get_commands

from subjsite.passwords import without_passwords

HEADINGS = {"subjsite": "The site", "corpora": "Corpora", "lexicon": "Lexicons", "classifiers": "Models"}


class Utility(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        if self.settings_exception:
            raise self.settings_exception
        command = super().fetch_command(subcommand)
        gc.freeze()  # what has been imported by now lives as long as the process
        gc.enable()
        return command

    def main_help_text(self, commands_only: bool = False) -> str:
        """Subjsite's own commands, each with the first sentence of its help."""
        if commands_only:
            return super().main_help_text(commands_only)
        if self.settings_exception:
            raise self.settings_exception
        lines = [f"usage: {self.prog_name} COMMAND [options]"]
        for package, heading in HEADINGS.items():
            names = sorted(name for name, app in get_commands().items() if app.partition(".")[0] == package)
            lines += ["", heading]
            lines += [f"  {name:<21}{self.fetch_command(name).help.split('. ')[0].rstrip('.')}" for name in names]
        return "\n".join(
            [
                *lines,
                "",
                f"Begin with `{self.prog_name} start`. `{self.prog_name} COMMAND --help` lists a command's options.",
                f"`{self.prog_name} help --commands` also names Django's commands.",
            ]
        )


def main() -> None:
    if sys.argv[1:] in (["--version"], ["version"]):
        from importlib.metadata import version

        print(f"Subjsite {version('subjsite')}")
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "subjsite.settings")
    # Speed comes from one process per core; threaded BLAS on top of that only contends.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    gc.disable()  # until the command is loaded: imports leave little garbage, and looking for it slows them
    try:
        Utility().execute()
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (ImproperlyConfigured, ValueError) as error:
        if settings.configured and isinstance(error, ValueError):
            raise
        sys.exit(
            f"A setting cannot be used: {without_passwords(str(error)).rstrip('.')}. Check DATABASE_URL, REDIS_URL and "
            "the variables that begin with SUBJSITE_. In a URL, percent-encode a password's special characters."
        )
