from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from subjsite.accounts.members import add_member
from subjsite.accounts.models import Role
from subjsite.accounts.projects import project_to_write
from subjsite.accounts.tokens import issue_token
from subjsite.commands import SiteCommand


class Command(SiteCommand):
    help = "Give a user a role in a project. Both are created if they are new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--token", action="store_true", help="also make an API token")
        parser.add_argument("--read-only", action="store_true", help="make a token that cannot write")
        parser.add_argument("--days", type=int, help="make a token that expires after this many days")

    def run(self, **options: Any) -> dict[str, Any]:
        terms = {"read_only": options["read_only"], "days": options["days"]}
        wanted = options["token"] or terms["read_only"] or terms["days"] is not None
        with project_to_write(options["project"]) as project, transaction.atomic():
            member = add_member(project=project, username=options["user"], role=options["role"])
            token = issue_token(member.user, **terms) if wanted else None
        return {"project": project.slug, "user": member.user.username, "role": member.role, "token": token}

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        yield "{user} is now {role} of {project}. `subjsite sign_in_link {user}` lets them in.".format(**result)
        if result["token"]:
            yield f"API token, shown only this once: {result['token']}"
