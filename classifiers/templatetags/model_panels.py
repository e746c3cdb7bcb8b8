from typing import Any

from django import template

from classifiers.applying import counted_for, with_counts
from classifiers.models import Application
from corpora.models import Layer
from subjsite.accounts.models import Project, User

register = template.Library()


@register.inclusion_tag("classifiers/_models.html", takes_context=True)
def model_table(context: template.Context, project: Project, limit: int = 200) -> dict[str, Any]:
    return {"versions": project.model_versions.order_by("-pk")[:limit], "project": project, "blind": context["blind"]}


@register.inclusion_tag("classifiers/_applications.html")
def prediction_table(user: User, boxed: bool = False, **narrowed: Any) -> dict[str, Any]:
    applications = Application.objects.filter(layer__in=Layer.objects.visible_to(user), **narrowed)
    rows = []
    for application in map(with_counts, applications.select_related("model", "layer__corpus")[:20]):
        counts = application.counts or {}
        rows.append(
            (application, [(name, counts[name]) for name in counted_for(application.model.task) if counts[name]])
        )
    return {"applications": rows, "boxed": boxed}
