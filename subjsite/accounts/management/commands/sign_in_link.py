from typing import Any

from django.conf import settings
from django.core.management.base import CommandParser

from subjsite.accounts.models import User
from subjsite.accounts.signin import sign_in_path, site_owner
from subjsite.commands import SiteCommand
from subjsite.errors import Refusal


class Command(SiteCommand):
    help = "Print a link that signs a user in once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER", nargs="?", help="default: the site's owner")
        url = settings.SITE_URL or "http://127.0.0.1:8000"
        parser.add_argument("--url", default=url, help="the site's address (default: %(default)s)")

    def run(self, **options: Any) -> dict[str, Any]:
        name = options["user"]
        user = User.objects.filter(username__iexact=name).first() if name else site_owner()
        if user is None:
            raise Refusal(f"There is no user “{name}”. Create one with add_member.")
        return {"link": options["url"].rstrip("/") + sign_in_path(user)}

    def describe(self, result: dict[str, Any]) -> list[str]:
        return [result["link"]]
