"""Making a new project from an archive. It is filled while hidden, and one small transaction shows it."""

import shutil
import uuid
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.db import IntegrityError, transaction
from django.utils import timezone

from subjsite.accounts import audit
from subjsite.accounts.members import give_role
from subjsite.accounts.models import Action, Membership, Project, Role, User
from subjsite.accounts.projects import address_taken, clean_name, slug_for
from subjsite.archives.container import PROJECT, Archive, Damaged, reading
from subjsite.archives.projects.checking import check_project
from subjsite.archives.projects.contents import project_migrations
from subjsite.archives.projects.people import chosen_accounts, names_in, stand_ins_of
from subjsite.archives.projects.staging import Stager, clear_staged
from subjsite.archives.releases import brought_up_to_date, check_release
from subjsite.archives.rows import Model, TableReader, column_of
from subjsite.archives.summaries import contents_of, in_words
from subjsite.errors import Refusal
from subjsite.jobs.foreground import run_now
from subjsite.jobs.kinds import job_kind
from subjsite.jobs.models import Job
from subjsite.jobs.queueing import Order, enqueue
from subjsite.jobs.recovery import KEEP_UPLOADS
from subjsite.jobs.running import Run
from subjsite.wording import listed

MAX_UNPACKED = 20 * 2**30
MAX_ROWS = 50_000_000
NAME_HELP = "If it should differ from the archive's."
ME_HELP = "Your user name on the other site. That person's work becomes yours."
SAME_PEOPLE_HELP = "Each account here gets the role and the work of its namesake in the archive."


def import_from_path(path: Path, *, name: str, people: Mapping[str, str], same_people: bool) -> dict[str, Any]:
    order = _import_order(path, name, people, same_people)
    order.params["path"] = str(path.resolve())
    return run_now(order, project=_hidden_project(order, None))


def start_import(user: User, *, file: File, name: str = "", me: str = "", same_people: bool = False) -> Job:
    if same_people and not user.is_superuser:
        raise Refusal("Only whoever runs this site can give other accounts a part in an import.", field="same_people")
    order = _import_order(file, name, {me: user.username} if me else {}, same_people)
    return enqueue(order, project=_hidden_project(order, user), user=user, upload=file)


def _import_order(source: Path | IO[bytes], name: str, people: Mapping[str, str], same_people: bool) -> Order:
    with reading(source, PROJECT) as archive:
        check_release(archive)
        _check_size(archive)
        if archive.manifest.rows_of("accounts_project") != 1:
            raise Damaged("it does not hold exactly one project")
        [own_name], [own_slug] = (column_of(archive, "accounts_project", column) for column in ("name", "slug"))
        accounts = chosen_accounts(names_in(archive), people, same_people=same_people)
    name, slug = clean_name(name or str(own_name)), slug_for(name or str(own_slug))
    if Project.objects.filter(slug=slug).exists():
        raise address_taken(slug)
    return Order(import_project, f"Import the project {name}", {"name": name, "slug": slug, "accounts": accounts})


def _check_size(archive: Archive) -> None:
    if archive.size > MAX_UNPACKED or sum(abs(table.rows) for table in archive.manifest.tables.values()) > MAX_ROWS:
        raise Refusal(f"A project's archive can hold {MAX_UNPACKED >> 30} GB and {MAX_ROWS:,} rows at most.")
    if (needed := 2 * archive.size) > shutil.disk_usage(settings.HOME).free:
        raise Refusal(f"The server's disk is too full for this project, which needs about {needed >> 20:,} MB.")


def _hidden_project(order: Order, manager: User | None) -> Project:
    """It is made without the signals that give a new project its scheme and its lexicon."""
    now = timezone.now()
    failed = Project.objects.filter(hidden_since__lt=now - KEEP_UPLOADS)
    failed.exclude(jobs__in=Job.objects.active() | Job.objects.filter(untidy=True)).delete()
    with transaction.atomic():
        project = Project(name=order.params["name"], slug=f"importing-{uuid.uuid4().hex}", hidden_since=now)
        Project.objects.bulk_create([project])
        audit.record(Action.SETTINGS, f"Began to import the project “{project}” from an archive.", project=project)
        if manager:
            project.memberships.create(user=manager, role=Role.MANAGER)
    return project


def discard(job: Job) -> None:
    """The empty project stays hidden for a day, since the job that says what went wrong is in it."""
    abandoned = Project.objects.filter(pk=job.project_id, hidden_since__isnull=False)
    if project := abandoned.first():
        clear_staged(project, abandoned.exclude(jobs__in=Job.objects.active()).exists)


@job_kind("import-project", discard=discard)
def import_project(run: Run) -> None:
    project = run.job.project
    if not project.hidden_since:
        raise Refusal("This archive has been imported already.")
    clear_staged(project, run.owned.exists)
    run.progress(0, "Checking the archive")
    with reading(run.input_file()[0], PROJECT) as given:
        given.verify()
        with brought_up_to_date(given, project_migrations()) as archive:
            stager = Stager(run, archive)
            warnings = stager.stage(run.params["accounts"])
            [own], members = (_records(stager, model) for model in (Project, Membership))
    check_project(project)
    with run.finishing() as result:
        _show(project, own, run.params)
        _give_roles(run.job, members)
        if stager.stand_ins:
            warnings.append(f"These stand in for the archive's people, and cannot sign in: {listed(stager.stand_ins)}.")
        result |= contents_of(archive.manifest) | {"project": run.params["slug"], "stand_ins": stager.stand_ins}
        result |= {"warnings": warnings, "page": ["overview", run.params["slug"]]}
        result["summary"] = f"Imported “{run.params['name']}”, with {in_words(result)}."


def _records(stager: Stager, model: Model) -> list[dict[str, Any]]:
    """The rows of a small table, without their ids."""
    reader = TableReader(stager.archive, model)
    if reader.table.rows > max(len(stager.ids[User].old), 1):
        raise Damaged("it has more members than people")
    rows = [row for batch in reader.batches() for row in stager.renumbered(reader, batch)]
    return [
        {f.attname: value for f, value in zip(reader.fields, row, strict=True) if not f.primary_key} for row in rows
    ]


def _show(project: Project, own: dict[str, Any], params: dict[str, Any]) -> None:
    project.slug = params["slug"]
    chosen = {"name": params["name"], "slug": project.slug, "hidden_since": None, "created_at": project.created_at}
    try:
        with transaction.atomic():
            Project.objects.filter(pk=project.pk).update(**own | chosen)
    except IntegrityError:
        raise address_taken(project.slug) from None
    project.audit_entries.update(project_slug=project.slug)


def _give_roles(job: Job, members: list[dict[str, Any]]) -> None:
    """Stand-ins are no members, and whoever imports the project stays its manager."""
    project, accounts = job.project, job.params["accounts"]
    how = "on importing the project" + (f" for {job.created_by}" if job.created_by else "")
    project.memberships.filter(user__in=stand_ins_of(project)).delete()
    roles = {member["user_id"]: member["role"] for member in members if member["user_id"] in accounts.values()}
    roles |= project.memberships.values_list("user", "role")
    project.memberships.all().delete()  # so that the audit trail has every role
    for user in User.objects.filter(pk__in=roles):
        give_role(project, user, roles[user.pk], how=how)
