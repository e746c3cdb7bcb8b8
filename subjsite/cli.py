"""The `subjsite` command, which `manage.py` also runs."""

import os

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "subjsite.settings")
    # Speed comes from one process per core; threaded BLAS on top of that only contends.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    execute_from_command_line()
