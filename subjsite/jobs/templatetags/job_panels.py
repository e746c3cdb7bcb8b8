from typing import Any

from django import template

from subjsite.accounts.models import Project
from subjsite.jobs.models import unserved_queues

register = template.Library()


@register.inclusion_tag("jobs/_no_worker.html")
def worker_warning() -> dict[str, Any]:
    return {"unserved": sorted(unserved_queues())}


@register.inclusion_tag("jobs/_table.html")
def recent_jobs(project: Project) -> dict[str, Any]:
    return {"jobs": project.jobs.listed().defer("params", "result").select_related("created_by")[:6]}
