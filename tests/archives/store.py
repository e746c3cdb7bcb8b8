"""Add today's backup and project archive to tests/stored/archives: `python -m tests.archives.store`."""

import os
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import django

STORED = Path(__file__).parent.parent / "stored" / "archives"


def store():
    from lexicon import starter
    from subjsite.accounts.models import AuditEntry
    from subjsite.database import migrate_if_needed
    from tests.archives.world import build, command, exported

    migrate_if_needed()
    starter.starter_entries = dict  # it would be most of the archive
    (day := STORED / str(date.today())).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        project = build(Path(folder))
        (day / "export.jsonl").write_bytes(exported(Path(folder)))
    command("export_project", "lab", "--output", day / "project.zip")
    project.jobs.update(worker="", params={})  # they name this machine, as the audit trail does its user
    AuditEntry.objects.update(user="owner")
    command("backup", day / "backup.zip")


if __name__ == "__main__":
    os.environ.pop("DATABASE_URL", None)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    store()
