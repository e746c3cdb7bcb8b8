"""Who belongs to a project."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from subjsite.accounts.models import Membership, Project, Role, User
from subjsite.errors import Refusal


def create_user(username: str, password: str | None = None) -> User:
    user = User(username=User.normalize_username(username))
    taken = Refusal(f"The name “{username}” is taken. Choose another, or sign in if it is yours.", field="username")
    if User.objects.filter(username__iexact=user.username).exists():
        raise taken
    user.set_password(password)
    try:
        user.full_clean()
        with transaction.atomic():
            user.save()
    except ValidationError as error:
        raise Refusal(" ".join(error.messages), field="username") from None
    except IntegrityError:
        raise taken from None
    return user


def user_named(username: str) -> User:
    """The account of that name, made without a password if it is new."""
    return User.objects.filter(username__iexact=username).first() or create_user(username)


def members_of(project: Project) -> QuerySet[Membership]:
    return project.memberships.select_related("user").order_by("user__username")


def lock_members(project: Project) -> QuerySet[Membership]:
    """Make changes of membership take turns, so that two managers cannot each demote the other."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    return project.memberships.all()


@transaction.atomic
def add_member(*, project: Project, username: str, role: str) -> Membership:
    """Give the user this role, whether or not they were a member."""
    return project.memberships.update_or_create(user=user_named(username), defaults={"role": role})[0]


@transaction.atomic
def change_role(*, member: Membership, role: str) -> Membership:
    if role != Role.MANAGER:
        _step_down(member)
    Membership.objects.filter(pk=member.pk).update(role=role)
    member.role = role
    return member


@transaction.atomic
def remove_member(member: Membership) -> None:
    """Their account, layers and history stay, and are theirs again if they come back."""
    _step_down(member)
    member.delete()


def _step_down(member: Membership) -> None:
    managers = lock_members(member.project).filter(role=Role.MANAGER, user__is_active=True)
    if list(managers) == [member]:
        raise Refusal(f"{member.user} is the only manager. Make someone else a manager first.", field="role")
    # A link that they kept would let them back in.
    member.project.invitations.filter(created_by=member.user_id).delete()
