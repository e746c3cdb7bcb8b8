import os
import signal
import socket
import sys
import time
from http.client import HTTPConnection
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import CommandParser

from corpora.text.download import missing_models
from subjsite.accounts.signin import sign_in_path, site_owner
from subjsite.addresses import origin_of
from subjsite.commands import SiteCommand
from subjsite.errors import Refusal
from subjsite.home import STARTED
from subjsite.jobs import supervisor
from subjsite.jobs.models import Queue
from subjsite.jsontext import json_text
from subjsite.passwords import without_passwords

EVERY_ADDRESS = ("0.0.0.0", "::")


class Command(SiteCommand):
    help = "Run the web server and the workers until stopped. The database is migrated first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s, this machine only")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument(
            "--url", default=settings.SITE_URL, help="where users reach the site; https:// means behind a proxy"
        )
        parser.add_argument("--demo", action="store_true", help="load the demo, unless it has been loaded before")
        parser.add_argument("--workers", type=int, default=settings.CORES, help="for long jobs; 0 starts no worker")

    def run(self, **options: Any) -> dict[str, Any]:
        host, port = options["host"], options["port"]
        address = _free_address(host, port)
        name = socket.gethostname() if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
        url = origin_of(options["url"] or f"http://{name}:{port}")
        os.environ["SUBJSITE_URL"] = url
        os.environ["SUBJSITE_HOSTS"] = ",".join([*settings.ALLOWED_HOSTS, name])
        _prepare_broker()
        for note in missing_models():
            self.stderr.write(f"Note: {note}", style_func=str)
        (settings.HOME / STARTED).touch(mode=0o600)
        link = url + sign_in_path(site_owner())

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        children = [supervisor.web_server(address, port)]
        try:
            children += supervisor.workers(options["workers"])
            if options["demo"]:
                call_command("load_demo", "--first-time", stdout=sys.stderr)
            _await_server(children[0], "localhost" if host in EVERY_ADDRESS else address, port)
            self.announce(link, as_json=options["json"])
            supervisor.supervise(children)
        except KeyboardInterrupt:
            pass
        finally:
            supervisor.shut_down(children)
        raise SystemExit

    def announce(self, link: str, *, as_json: bool) -> None:
        if as_json:
            self.stdout.write(json_text({"link": link, "home": settings.HOME}))
        else:
            self.stdout.write(f"Subjsite is running, with its data in {settings.HOME}. Ctrl-C stops it.")
            self.stdout.write(f"Sign in with this link, which works once:\n\n    {link}\n\n")
        self.stdout.flush()


def _prepare_broker() -> None:
    from kombu.exceptions import OperationalError  # a third of a second that `subjsite --help` need not spend

    from subjsite.jobs.celery import declare_queues

    try:
        declare_queues(Queue.values)
    except OperationalError as error:
        raise Refusal(without_passwords(f"The broker cannot be reached ({error}). Check REDIS_URL.")) from None


def _free_address(host: str, port: int) -> str:
    """The numeric address to listen on. Granian would share a busy port without a word."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return probe.getsockname()[0]
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on {host}, port {port}: {error}. Try another port.") from None


def _await_server(server: supervisor.Child, host: str, port: int) -> None:
    while server.process.poll() is None:
        try:
            probe = HTTPConnection(host, port, timeout=60)
            probe.request("GET", "/healthz", headers={"Host": "localhost"})
            probe.getresponse().close()
        except OSError:
            time.sleep(0.05)
        else:
            return
    raise Refusal("The web server did not start. Its message is above.")
