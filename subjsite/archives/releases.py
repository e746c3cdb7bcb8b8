"""Archives of other releases. A release's tables are known by its migrations."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from django.apps import apps
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler
from django.utils import timezone

from subjsite.archives.container import FILES, Archive, Damaged, Manifest, newer_release, reading, writing
from subjsite.archives.counters import last_id, raise_counter
from subjsite.archives.rows import Model, all_models, dump_table, empty_tables, load_table, table_of
from subjsite.errors import Refusal
from subjsite.wording import listed


@cache
def _on_disk() -> MigrationLoader:
    return MigrationLoader(None)


def migrations_of(labels: Collection[str] = ()) -> list[str]:
    """This release's migrations: all of them, or those that these apps need."""
    graph = _on_disk().graph
    leaves = [leaf for leaf in graph.leaf_nodes() if not labels or leaf[0] in labels]
    return sorted({".".join(node) for leaf in leaves for node in graph.forwards_plan(leaf)})


def applied_migrations() -> list[str]:
    recorded = MigrationRecorder(connection).applied_migrations()
    applied = sorted(".".join(node) for node in recorded if node[0] in _on_disk().migrated_apps)
    if unknown := sorted(set(applied) - set(migrations_of())):
        raise Refusal(f"A newer release of Subjsite has migrated this database ({unknown[0]}). Use that release.")
    return applied


def models_after(migrations: list[str]) -> list[Model]:
    if migrations == migrations_of():
        return all_models(apps)
    return all_models(_on_disk().project_state(_nodes(migrations)).apps)


def new_manifest(kind: str, migrations: list[str]) -> Manifest:
    return Manifest(kind, timezone.now().isoformat(timespec="seconds"), connection.vendor, migrations)


def check_release(archive: Archive) -> None:
    if unknown := sorted(set(archive.manifest.migrations) - set(migrations_of())):
        raise newer_release(f"it has the migrations {listed(unknown, 3)}")


@contextmanager
def brought_up_to_date(archive: Archive, wanted: list[str]) -> Iterator[Archive]:
    """The archive with the tables that these migrations make.

    An older one is loaded into a scratch database with the tables of its day, which is migrated and written out again.
    """
    if sorted(archive.manifest.migrations) == wanted:
        yield archive
        return
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(dir=settings.HOME, prefix="upgrading-")))
        with _scratch_database(folder / "scratch.sqlite3"):
            _load(archive)
            _migrate(wanted)
            _rewrite(archive, folder / "archive.zip", wanted)
        (folder / "scratch.sqlite3").unlink()
        yield stack.enter_context(reading(folder / "archive.zip", archive.manifest.kind))


def _nodes(migrations: list[str]) -> list[tuple[str, str]]:
    return [(app, name) for app, _, name in (migration.partition(".") for migration in migrations)]


@contextmanager
def _scratch_database(path: Path) -> Iterator[None]:
    """It stands in for the site's database in this thread, because data migrations write to the default one."""
    options = {"init_command": "PRAGMA journal_mode=MEMORY; PRAGMA synchronous=OFF"}
    handler = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}})
    site, scratch = connections[DEFAULT_DB_ALIAS], handler[DEFAULT_DB_ALIAS]
    connections[DEFAULT_DB_ALIAS] = scratch
    try:
        yield
    finally:
        connections[DEFAULT_DB_ALIAS] = site
        scratch.close()


def _migrate(migrations: list[str]) -> None:
    executor = MigrationExecutor(connections[DEFAULT_DB_ALIAS])
    graph, wanted = executor.loader.graph, set(_nodes(migrations)) - set(executor.loader.applied_migrations)
    in_order = dict.fromkeys(node for target in sorted(wanted) for node in graph.forwards_plan(target))
    plan = [(graph.nodes[node], False) for node in in_order if node not in executor.loader.applied_migrations]
    executor.migrate(sorted(wanted), plan=plan)


def _load(archive: Archive) -> None:
    manifest = archive.manifest
    _migrate(manifest.migrations)
    tables = [model for model in models_after(manifest.migrations) if table_of(model) in manifest.tables]
    if len(tables) < len(manifest.tables):
        raise Damaged("it has tables that its release did not have")
    try:
        with transaction.atomic():
            empty_tables(tables)
            for model in tables:
                load_table(archive, model)
    except IntegrityError:
        raise Damaged("some rows refer to others that it does not have") from None


def _rewrite(archive: Archive, path: Path, migrations: list[str]) -> None:
    old = archive.manifest
    manifest = replace(old, database=connection.vendor, migrations=migrations, tables={}, sha256={})
    with path.open("wb") as file, writing(file, manifest) as writer:
        for name in old.files:
            writer.add(FILES + name, archive.chunks(FILES + name))
        for model in models_after(migrations):
            if table := old.tables.get(table_of(model)):
                raise_counter(model, table.last_id)
            dump_table(writer, model._base_manager.all(), last_id=last_id(model))
