"""A prepared query gives what Django's own gives, whatever was asked before it."""

import pytest

from corpora.layers import visible_layers
from corpora.models import Document, Layer
from subjsite.accounts.models import Membership, Role, User
from subjsite.prepared import MAX_BLANKS, prepared

pytestmark = pytest.mark.django_db


def people(*, ids, name):
    return User.objects.filter(pk__in=ids).exclude(username=name).order_by("pk")


def test_each_run_has_its_own_values_and_reads_the_database_afresh():
    ann, bob, cy = (User.objects.create(username=name).pk for name in ("ann", "bob's %s", "cy"))
    quick = prepared(people)
    lists = [[], [ann], [bob], [ann, ann], [cy, bob], [ann, bob, cy], [None], [*range(MAX_BLANKS), cy]]
    for ids in lists * 2:
        for name in ("", "ann", "bob's %s"):
            assert quick(ids=ids, name=name) == list(people(ids=ids, name=name))
    User.objects.filter(pk=ann).update(username="anne")
    assert [user.username for user in quick(ids=[ann], name="")] == ["anne"]


def test_the_query_is_built_once():
    built = []
    quick = prepared(lambda *, pk: built.append(pk) or Document.objects.filter(pk=pk))
    assert quick(pk=1) == quick(pk=2) == []
    assert len(built) == 1
    assert quick(pk=2**70) == []


def test_a_query_that_computes_with_a_blank_is_refused():
    with pytest.raises(TypeError, match="as it is"):
        prepared(lambda *, pk: User.objects.filter(pk=pk + 1))(pk=1)


def test_it_follows_a_change_of_role_or_of_blindness(project, document, curator):
    def seen():
        return [layer.name for layer in visible_layers(User.objects.get(pk=curator.pk), corpus=document.corpus_id)]

    assert seen() == [Layer.Kind.GOLD]
    Membership.objects.filter(user=curator).update(role=Role.ANNOTATOR)
    assert seen() == []
    project.blind = False
    project.save()
    assert seen() == [Layer.Kind.GOLD]
    Membership.objects.filter(user=curator).delete()
    assert seen() == []
