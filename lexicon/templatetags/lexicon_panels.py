from typing import Any

from django import template
from django.db.models import Count

from subjsite.accounts.models import Project

register = template.Library()


@register.inclusion_tag("lexicon/_lexicons.html")
def lexicon_table(project: Project) -> dict[str, Any]:
    return {"lexicons": project.lexicons.annotate(size=Count("entries")).order_by("name")}


@register.inclusion_tag("lexicon/_runs.html")
def run_table(project: Project, limit: int = 100) -> dict[str, Any]:
    return {"runs": project.bootstrap_runs.brief()[:limit], "project": project}
