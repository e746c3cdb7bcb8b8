"""Reading a corpus as it stood at one moment, while people go on saving."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone

from corpora.agreement.loading import PEOPLE
from corpora.models import Corpus, Layer, ProjectScheme
from corpora.snapshots.names import HIDDEN, MODEL_CREDIT, Names, words_of
from corpora.snapshots.packing import Setting
from corpora.snapshots.pseudonyms import Disguise, draw_pseudonyms
from subjsite.accounts.models import User


@contextmanager
def one_moment() -> Iterator[None]:
    """Every query in the block sees the same state, and holds up no one's writes. The block must not write."""
    if connection.in_atomic_block:  # the caller's transaction has settled what is seen
        yield
        return
    connection.ensure_connection()
    database: Any = connection
    if connection.vendor == "sqlite":
        usual, database.transaction_mode = database.transaction_mode, "DEFERRED"  # IMMEDIATE takes the write lock
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
    finally:
        if connection.vendor == "sqlite":
            database.transaction_mode = usual


def setting_of(corpus: Corpus, name: str) -> Setting:
    scheme, guidelines = ProjectScheme.of(corpus.project_id), corpus.project.guidelines.first()
    text, written = (guidelines.text, guidelines.created_at) if guidelines else ("", None)
    project, now = corpus.project, timezone.now().replace(microsecond=0)
    return Setting(name, project.name, project.description, corpus.name, now, scheme, text, written)


def disguise_for(corpus: Corpus, credited: Iterable[str] = ()) -> Disguise:
    """Those `credited` with work get pseudonyms of their own if they have no layer."""
    layers = dict(corpus.layers.shown().values_list("name", "kind"))
    people = [name for name, kind in layers.items() if kind in PEOPLE and not _credits_a_model(name, kind)]
    known = Names([*_known_names(corpus, {name: name for name in people}), *((name, name) for name in layers)])
    strangers = {
        words_of(name): name for name in sorted(credited) if name not in layers and known.whole(name) == HIDDEN
    }
    key = draw_pseudonyms([*people, *strangers.values()], [*layers, *strangers.values()])
    return Disguise(key, Names([*key.items(), *_known_names(corpus, key)]))


def _credits_a_model(name: str, kind: str) -> bool:
    """A pseudonym would pass such a layer off as a person's work."""
    return kind == Layer.Kind.IMPORTED and bool(MODEL_CREDIT.fullmatch(name))


def _known_names(corpus: Corpus, key: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Everyone whom the project knows, by every name. Those without a layer in this corpus get no pseudonym."""
    project, accounts = corpus.project, {}
    layers = Layer.objects.filter(corpus__project=project, kind__in=PEOPLE)
    for name, account, its_corpus in layers.values_list("name", "user", "corpus"):
        yield name, key.get(name, HIDDEN)
        if its_corpus == corpus.pk:
            accounts[account] = key.get(name, HIDDEN)
    involved = Q(pk__in=project.memberships.values("user")) | Q(pk__in=layers.values("user"))
    involved |= Q(pk__in=project.guidelines.values("author"))
    for user in User.objects.filter(involved):
        for name in (user.username, user.get_full_name(), user.first_name, user.last_name, user.email):
            yield name, accounts.get(user.pk, HIDDEN)
