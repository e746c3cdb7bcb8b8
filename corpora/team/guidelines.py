"""Writing a project's guidelines."""

from django.db import transaction

from corpora.models import Guidelines, ProjectScheme
from subjsite.accounts.models import Project, User
from subjsite.errors import Conflict

MAX_GUIDELINES = 200_000


@transaction.atomic
def publish_guidelines(*, project: Project, author: User, text: str, based_on: int | None = None) -> Guidelines:
    """Add a version, unless the text is unchanged. `based_on` is the id of the version that was edited, 0 for none."""
    ProjectScheme.of(project.pk, lock=True)  # makes two curators' saves take turns
    current, text = project.guidelines.first(), text.replace("\r\n", "\n")
    if current and current.text == text:
        return current
    if current and based_on not in (None, current.pk):
        message = f"{current.author or 'Someone'} published a version after you began. Compare it with yours first."
        raise Conflict(message, current={"id": current.pk, "text": current.text})
    return project.guidelines.create(author=author, text=text)
