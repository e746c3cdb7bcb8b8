import socket
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from subjsite.commands import SiteCommand
from subjsite.errors import Refusal
from subjsite.home import STARTED
from subjsite.jobs.models import Queue, Worker, last_sign_of_life


class Command(SiteCommand):
    help = "Run one more worker for a site that `start` runs, on this machine or another."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--queue", choices=Queue.values, help="short is for imports; default: both")
        parser.add_argument("--check", action="store_true", help="only tell whether this machine has such a worker")

    def handle(self, **options: Any) -> None:
        # Before any migration. With another folder, this worker would store models where the site cannot find them.
        if not (settings.HOME / STARTED).exists():
            raise CommandError(
                f"No site has been started with the data folder {settings.HOME}. "
                "Set SUBJSITE_HOME to the web server's data folder, or run `subjsite start` first."
            )
        super().handle(**options)

    def run(self, **options: Any) -> dict[str, Any]:
        queues = [options["queue"]] if options["queue"] else Queue.values
        if not options["check"]:
            from subjsite.jobs.celery import WORKER_ARGUMENTS, app  # slow, and `--check` needs none of it

            self.stderr.write(f"Serving: {', '.join(queues)}. Ctrl-C stops it after the job in hand.", style_func=str)
            raise SystemExit(app.worker_main([*WORKER_ARGUMENTS, "-Q", ",".join(queues)]))
        alive = Worker.objects.filter(name__endswith=f"@{socket.gethostname()}", seen_at__gte=last_sign_of_life())
        if unserved := [queue for queue in queues if not alive.filter(queue=queue).exists()]:
            raise Refusal(f"No worker on this machine is serving: {', '.join(unserved)}.")
        return {"queues": queues}

    def describe(self, result: dict[str, Any]) -> Iterable[str]:
        return [f"This machine is serving: {', '.join(result['queues'])}."]
