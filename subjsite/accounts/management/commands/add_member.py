from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from subjsite.accounts.members import add_member, issue_token
from subjsite.accounts.models import Role
from subjsite.accounts.projects import project_to_write
from subjsite.commands import SiteCommand


class Command(SiteCommand):
    help = "Give a user a role in a project. Both are created if they are new."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", metavar="PROJECT")
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--role", required=True, choices=Role.values)
        parser.add_argument("--token", action="store_true", help="also make an API token")

    def run(self, **options: Any) -> dict[str, Any]:
        with project_to_write(options["project"]) as project:
            member = add_member(project=project, username=options["user"], role=options["role"])
        token = issue_token(member.user) if options["token"] else None
        return {"project": project.slug, "user": member.user.username, "role": member.role, "token": token}

    def describe(self, result: dict[str, Any]) -> Iterator[str]:
        yield "{user} is now {role} of {project}. `subjsite sign_in_link {user}` lets them in.".format(**result)
        if result["token"]:
            yield f"API token, shown only this once: {result['token']}"
