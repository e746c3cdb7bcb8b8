"""The S and O tags that a user's order of tagging may learn from."""

from django.db.models import Case, Q, When

from corpora.labels import labelled
from corpora.models import Layer
from corpora.records import SENSE, SUBJECTIVE
from subjsite.accounts.models import User

Place = tuple[int, int, int]  # a document, a start and an end


def known_tags(user: User, corpora: list[int]) -> dict[Place, bool]:
    """Whether each tagged use is subjective: by gold where the user may see it, else by the user. Never by others."""
    layers = Layer.objects.visible_to(user).filter(Q(user=user) | Q(kind=Layer.Kind.GOLD), corpus__in=corpora)
    rows = labelled(list(layers.values_list("pk", flat=True)), SENSE, "subjectivity")
    gold_last = rows.order_by(Case(When(layer__kind=Layer.Kind.GOLD, then=1), default=0), "pk")
    tags = gold_last.values_list("document", "start", "end", "attributes__subjectivity")
    return {(document, start, end): label == SUBJECTIVE for document, start, end, label in tags}
