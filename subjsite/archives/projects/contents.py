"""Which rows make up a project. A test fails for a model that is in neither list."""

from typing import Any

from django.db.models import Q, QuerySet

from subjsite.accounts.models import Project, User
from subjsite.archives.releases import migrations_of
from subjsite.archives.rows import Field, Model, all_models, fields_of

# Of a user, only the name. Ids that are not foreign keys need a line in `renumbering`.
CARRIED = {
    "accounts": "User Project Membership",
    "corpora": "ProjectScheme Guidelines Corpus Source Document Facet Analysis Layer Annotation Change Completion "
    "Showing Comment Decision Plan Plan_people Assignment Priority Snapshot",
    "lexicon": "Lexicon Entry EntrySet SetMember LexiconEdit EntryChange Sense Judgement DocumentPatterns "
    "SeedSuggestion BootstrapRun Candidate Destination ReviewedEntry",
    "classifiers": "ModelVersion Evaluation Application Curve Experiment SuggestionSource Rejection",
}
# By app or by model, with the reason.
LEFT_OUT = {
    **dict.fromkeys(["account", "auth", "knox", "sessions", "socialaccount"], "signs people in"),
    **dict.fromkeys(["accounts.Invitation", "accounts.TokenTerms"], "signs people in"),
    **dict.fromkeys(["accounts.User_groups", "accounts.User_user_permissions"], "gives rights on the site"),
    **dict.fromkeys(["accounts.AuditEntry", "admin", "archives", "contenttypes", "jobs"], "is the site's own record"),
    "corpora.AgreementReport": "is measured again when it is asked for",
    "corpora.Stamp": "is made anew, since every document is new to the other site",
}
UNFINISHED = {"corpora.Source": Q(published=False), "corpora.Layer": Q(staged_by__isnull=False)}


def is_carried(model: Any) -> bool:
    return model._meta.object_name in CARRIED.get(model._meta.app_label, "").split()


def carried_models() -> list[Model]:
    """Those that hold the project's work, with the ones that others refer to first."""
    return [model for model in all_models() if is_carried(model) and model not in (User, Project)]


def project_migrations() -> list[str]:
    return migrations_of(CARRIED)


def leads_outside(field: Field) -> bool:
    """Such a foreign key is emptied."""
    return field.is_relation and not is_carried(field.related_model)


def rows_in(project: Project, model: Any, *, finished: bool = True) -> QuerySet:
    """A row is the project's if all the rows that it needs are. `finished` leaves out what running jobs hide."""
    if model is Project:
        return Project.objects.filter(pk=project.pk)
    owners = [f for f in fields_of(model) if f.is_relation and not f.null and f.related_model is not User]
    rows = model._base_manager.all() if owners else model._base_manager.none()
    for owner in owners:
        rows = rows.filter(**{f"{owner.name}__in": rows_in(project, owner.related_model, finished=finished)})
    return rows.exclude(UNFINISHED[model._meta.label]) if finished and model._meta.label in UNFINISHED else rows


def people_in(tables: list[QuerySet]) -> QuerySet[User]:
    named = {
        pk
        for rows in tables
        for field in fields_of(rows.model)
        if field.related_model is User
        for pk in rows.order_by().values_list(field.attname, flat=True).distinct()
    }
    return User.objects.filter(pk__in=[0, *filter(None, named)])  # an empty list would give no query to dump
