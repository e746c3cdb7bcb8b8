"""The people of an archive. A name is no proof of who someone is, so each gets a stand-in unless told otherwise."""

import re
from collections.abc import Mapping
from itertools import count

from django.contrib.auth.hashers import make_password
from django.db.models import QuerySet

from subjsite.accounts.models import Project, Role, User
from subjsite.archives.container import Archive, Damaged
from subjsite.archives.rows import column_of
from subjsite.errors import Refusal
from subjsite.wording import listed

MAX_PEOPLE = 10_000
# No account that can sign in has a space in its name, so a stand-in keeps nobody from theirs.
SUFFIX = re.compile(r" \(imported( \d+)?\)$")


def names_in(archive: Archive) -> list[str]:
    """In the order of their ids."""
    if archive.manifest.rows_of("accounts_user") > MAX_PEOPLE:
        raise Refusal(f"An archive can name {MAX_PEOPLE:,} people at most.")
    names = list(column_of(archive, "accounts_user", "username"))
    if not all(isinstance(name, str) and name.isprintable() for name in names) or len(set(names)) < len(names):
        raise Damaged("its people's names cannot be used")
    return names


def chosen_accounts(names: list[str], people: Mapping[str, str], *, same_people: bool) -> dict[str, int]:
    """The account that each of these names is said to be. `same_people` says so of every name that has one."""
    accounts = {}
    for name, username in people.items():
        if name not in names:
            raise Refusal(f"Nobody in the archive is called “{name}”. It has: {listed(names, 30) or 'nobody'}.")
        if not (account := User.objects.filter(username__iexact=username).first()):
            raise Refusal(f"This site has no account “{username}”. Add it first.")
        accounts[name] = account.pk
    if len(set(accounts.values())) < len(accounts):
        raise Refusal("Two people cannot become one account, since their work would be mixed.")
    namesakes = User.objects.filter(username__in=names if same_people else [], is_active=True)
    return dict(namesakes.exclude(pk__in=accounts.values()).values_list("username", "pk")) | accounts


def add_stand_in(project: Project, name: str) -> User:
    """It cannot sign in. Until the import ends it is a member, by which an import that fails finds it again."""
    plain = SUFFIX.sub("", name)[:120]
    taken = set(User.objects.filter(username__startswith=f"{plain} (imported").values_list("username", flat=True))
    options = (f"{plain} (imported{f' {n}' if n > 1 else ''})" for n in count(1))
    free = next(option for option in options if option not in taken)
    user = User.objects.create(username=free, is_active=False, password=make_password(None))
    project.memberships.create(user=user, role=Role.VIEWER)
    return user


def stand_ins_of(project: Project) -> QuerySet[User]:
    return User.objects.filter(memberships__project=project, is_active=False, username__contains=" (imported")
