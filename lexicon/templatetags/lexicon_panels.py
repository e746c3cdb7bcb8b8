from typing import Any

from django import template
from django.db.models import Count, Q

from lexicon.blinding import seen
from lexicon.models import Entry
from subjsite.accounts.models import Project

register = template.Library()


@register.inclusion_tag("lexicon/_lexicons.html", takes_context=True)
def lexicon_table(context: template.Context, project: Project) -> dict[str, Any]:
    entries = seen(Entry.objects.filter(lexicon__project=project), context["blind"])
    size = Count("entries", filter=Q(entries__in=entries) if context["blind"] else None)
    return {"lexicons": project.lexicons.annotate(size=size).order_by("name")}


@register.inclusion_tag("lexicon/_runs.html")
def run_table(project: Project, limit: int = 100, linked: bool = True) -> dict[str, Any]:
    return {"runs": project.bootstrap_runs.brief()[:limit], "project": project, "linked": linked}
