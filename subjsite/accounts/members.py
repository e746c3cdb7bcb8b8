"""Who belongs to a project."""

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from subjsite.accounts import audit
from subjsite.accounts.models import Action, Membership, Project, Role, User
from subjsite.errors import Refusal
from subjsite.wording import counted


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
    return give_role(project, user_named(username), role)


def give_role(project: Project, user: User, role: str, *, actor: User | None = None, how: str = "") -> Membership:
    """Inside a transaction."""
    before = lock_members(project).filter(user=user).values_list("role", flat=True).first()
    record_role(project, user, before, role, actor=actor, how=how)
    return project.memberships.update_or_create(user=user, defaults={"role": role})[0]


def record_role(
    project: Project, user: User, before: str | None, after: str | None, *, actor: User | None = None, how: str = ""
) -> None:
    if before == after:
        return
    if before and after:
        text = f"Changed the role of {user} from {before} to {after}"
    else:
        text = f"Added {user} as {after}" if after else f"Removed {user}, who was {before}"
    audit.record(Action.ROLE, f"{text}{how and ', '}{how}.", project=project, user=actor)


@transaction.atomic
def change_role(*, member: Membership, role: str) -> Membership:
    if role != Role.MANAGER:
        _step_down(member)
    held = lock_members(member.project).filter(pk=member.pk)
    if before := held.values_list("role", flat=True).first():
        record_role(member.project, member.user, before, role)
    held.update(role=role)
    member.role = role
    return member


@transaction.atomic
def remove_member(member: Membership) -> None:
    """Their account, layers and history stay, and are theirs again if they come back."""
    _step_down(member)
    if member.delete()[0]:
        record_role(member.project, member.user, member.role, None)


def _step_down(member: Membership) -> None:
    managers = lock_members(member.project).filter(role=Role.MANAGER, user__is_active=True)
    if list(managers) == [member]:
        raise Refusal(f"{member.user} is the only manager. Make someone else a manager first.", field="role")
    # A link that they kept would let them back in.
    if count := member.project.invitations.pending().filter(created_by=member.user_id).delete()[0]:
        text = f"Revoked {counted(count, 'unused invitation')} that {member.user} had made."
        audit.record(Action.INVITATION, text, project=member.project)
