from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from corpora.commands import corpus_at
from corpora.snapshots.freezing import PSEUDONYMS_HELP, export_snapshot, snapshot_order
from subjsite.accounts.projects import named, project_named, split_address
from subjsite.commands import SiteCommand, write_output
from subjsite.errors import Refusal
from subjsite.jobs.foreground import run_now


class Command(SiteCommand):
    help = "Freeze a corpus under a name, or write out a snapshot."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", metavar="PROJECT/CORPUS", help="or PROJECT/SNAPSHOT, without a name")
        parser.add_argument("name", nargs="?", help="the new snapshot's name")
        parser.add_argument("--pseudonyms", action="store_true", help=PSEUDONYMS_HELP)
        parser.add_argument("--output", type=Path, help="write the zip here")

    def run(self, **options: Any) -> dict[str, Any]:
        slug, name = split_address(options["address"])
        project, output, made = project_named(slug), options["output"], {}
        if options["name"] is not None:
            order = snapshot_order(
                corpus_at(options["address"]), name=options["name"], pseudonyms=options["pseudonyms"]
            )
            made = run_now(order, project=project)
        elif options["pseudonyms"] or not output:
            raise Refusal("Name the new snapshot, as in: snapshot lab/news news-1.0")
        snapshot = named(project.snapshots.kept(), made.get("name", name))
        lines = [made["summary"]] if made else []
        if output:
            try:
                with export_snapshot(snapshot) as source:
                    write_output(output, source.chunks())
            except Refusal as refusal:
                again = f"The snapshot is kept: write it with “snapshot {project.slug}/{snapshot} --output PATH”."
                raise Refusal(f"{refusal} {again}") from None
            lines.append(f"Wrote {output}.")
        return {
            "snapshot": snapshot.pk,
            **{field: getattr(snapshot, field) for field in ("name", "documents", "annotations", "size", "sha256")},
            "warnings": made.get("warnings", []),
            "summary": "\n".join([*lines, f"SHA-256: {snapshot.sha256}"]),
        }
