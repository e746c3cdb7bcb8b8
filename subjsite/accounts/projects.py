"""Creating, changing, finding and deleting projects, and naming what is in them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import IntegrityError, transaction
from django.db.models import Model, QuerySet
from django.utils.text import slugify

from subjsite.accounts import audit
from subjsite.accounts.members import give_role
from subjsite.accounts.models import Action, BuiltInScheme, Project, Role, User
from subjsite.errors import Refusal
from subjsite.wording import listed

M = TypeVar("M", bound=Model)
MAX_NAME = 100


def clean_name(name: str, *, field: str = "name") -> str:
    """Check the name of a project, corpus, lexicon or model."""
    name = " ".join(name.split())
    if not name or len(name) > MAX_NAME or not name.isprintable():
        raise Refusal(f"A name needs 1 to {MAX_NAME} printable characters.", field=field)
    return name


def slug_of(name: str) -> str:
    return slugify(name, allow_unicode=True)[:50]


def slug_for(name: str) -> str:
    """For a new project."""
    if not (slug := slug_of(name)):
        raise Refusal("A project's name needs a letter or a digit.", field="name")
    return slug


def address_taken(slug: str) -> Refusal:
    return Refusal(f"The address “{slug}” is taken by another project. Choose another name.", field="name")


def create_project(*, name: str, description: str = "", first_scheme: str = "", manager: User | None = None) -> Project:
    slug = slug_for(name := clean_name(name))
    try:
        with transaction.atomic():
            project = Project.objects.create(
                slug=slug, name=name, description=description, first_scheme=first_scheme or BuiltInScheme.MPQA
            )
            if manager:
                give_role(project, manager, Role.MANAGER, how="on creating the project")
    except IntegrityError:
        raise address_taken(slug) from None
    return project


@transaction.atomic
def change_project(project: Project, **changes: Any) -> Project:
    """Change its name, description or blindness. The slug stays, so that links and scripts go on working."""
    if changes.get("blind", project.blind) != project.blind:
        record_blindness(project, changes["blind"])
    for field, value in changes.items():
        setattr(project, field, clean_name(value) if field == "name" else value)
    project.save(update_fields=list(changes))
    return project


def record_blindness(project: Project, blind: bool) -> None:
    audit.record(Action.SETTINGS, f"Turned blindness {'on' if blind else 'off'}.", project=project)


@transaction.atomic
def delete_project(project: Project) -> None:
    audit.record(Action.DELETION, f"Deleted the project “{project}”.", project=project)
    project.delete()


def project_named(name: str) -> Project:
    """The project that a command names, by its name or its slug."""
    shown = Project.objects.filter(hidden_since=None)
    if project := shown.filter(slug=slug_of(name)).first():
        return project
    raise Refusal(_unknown("project", name, [project.slug for project in shown]))


@contextmanager
def project_to_write(name: str) -> Iterator[Project]:
    """The named project, made if it is new. A new one is removed again if the work fails."""
    existing = Project.objects.filter(slug=slug_of(name)).first()
    project = existing or create_project(name=name)
    try:
        yield project
    except BaseException:
        # Another command may have started to use it meanwhile.
        if not existing and project.jobs.filter(parent=None).count() <= 1 and not project.memberships.exists():
            project.delete()
        raise


def split_address(address: str) -> tuple[str, str]:
    """Split PROJECT/NAME, as commands take it."""
    project, _, name = address.partition("/")
    if not project or not name:
        raise Refusal(f"“{address}” needs the form PROJECT/NAME, such as lab/news.")
    return project, clean_name(name)


def named(rows: QuerySet[M], name: str, *, field: str | None = None) -> M:
    """The row of that name, or a refusal that lists the names there are."""
    if found := rows.filter(name=name).first():
        return found
    kind = str(rows.model._meta.verbose_name)
    raise Refusal(_unknown(kind, name, sorted(set(rows.values_list("name", flat=True)))), field=field)


def _unknown(kind: str, name: str, known: list[str]) -> str:
    return f"There is no {kind} “{name}”. " + (f"Choose from: {listed(known, 20)}." if known else "There are none yet.")
