"""Corpora and the layers in them."""

from collections.abc import Iterable
from itertools import count

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from corpora.models import Corpus, Layer
from corpora.records import GOLD
from subjsite.accounts.models import Project, User
from subjsite.accounts.projects import clean_name
from subjsite.errors import Refusal
from subjsite.prepared import prepared


def create_corpus(*, project: Project, name: str) -> Corpus:
    try:
        with transaction.atomic():
            corpus = project.corpora.create(name=clean_name(name))
            corpus.layers.create(name=GOLD, kind=Layer.Kind.GOLD)
    except IntegrityError:
        raise Refusal(f"The project already has a corpus called “{name}”.", field="name") from None
    return corpus


def free_layer_name(corpus_id: int, wanted: str) -> str:
    taken = set(Layer.objects.filter(corpus=corpus_id).values_list("name", flat=True))
    return next(name for n in count(1) if (name := wanted if n == 1 else f"{wanted} ({n})") not in taken)


@prepared
def visible_layers(user: User, *, corpus: int) -> QuerySet[Layer]:
    return Layer.objects.visible_to(user).filter(corpus=corpus)


@prepared
def _own_layers(*, user: int, corpus: int) -> QuerySet[Layer]:
    return Layer.objects.filter(user=user, corpus=corpus)


def layer_of(user: User, corpus_id: int) -> Layer:
    """The user's own layer. An imported one of that name is not theirs: anyone can choose a user name."""
    if own := _own_layers(user=user.pk, corpus=corpus_id):
        return own[0]
    with transaction.atomic():
        Corpus.objects.select_for_update(no_key=True).get(pk=corpus_id)
        defaults = {"name": free_layer_name(corpus_id, user.username), "kind": Layer.Kind.ANNOTATOR}
        return Layer.objects.get_or_create(corpus_id=corpus_id, user=user, defaults=defaults)[0]


def return_to_members(corpus: Corpus, layers: Iterable[Layer]) -> None:
    """An annotator's layer that was exported and imported again goes to the member of that name, if they have none."""
    members = User.objects.filter(memberships__project=corpus.project_id).exclude(layers__corpus=corpus)
    unowned = {layer.name: layer.pk for layer in layers if layer.kind == Layer.Kind.ANNOTATOR and not layer.user_id}
    for member in members.filter(username__in=unowned):
        Layer.objects.filter(pk=unowned[member.username]).update(user=member)
