"""Spreading a command's batches over the cores. Child processes import this before Django is set up."""

import django


def execute_in_parallel(job_ids: list[int], *, processes: int) -> None:
    from joblib import Parallel, delayed

    Parallel(n_jobs=processes, batch_size=1)(delayed(_execute)(job_id) for job_id in job_ids)


def _execute(job_id: int) -> None:
    django.setup()
    from subjsite.jobs.running import execute

    execute(job_id)
