"""Who belongs to a project, and their API tokens."""

from django.core.exceptions import ValidationError
from django.db import transaction
from knox.models import AuthToken

from subjsite.accounts.models import Membership, Project, User
from subjsite.errors import Refusal


def user_named(username: str) -> User:
    """The account of that name, made without a password if it is new."""
    if user := User.objects.filter(username__iexact=username).first():
        return user
    user = User(username=username)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise Refusal(" ".join(error.messages), field="username") from None
    user.save()
    return user


@transaction.atomic
def add_member(*, project: Project, username: str, role: str) -> Membership:
    """Give the user this role, whether or not they were a member."""
    return project.memberships.update_or_create(user=user_named(username), defaults={"role": role})[0]


def issue_token(user: User) -> str:
    """Make an API token. Only its hash is stored, so this is the one time that it can be shown."""
    return AuthToken.objects.create(user)[1]
