"""Giving labels to senses, and what a project's labels settle."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from lexicon.judgements import GOLD, outcomes
from lexicon.models import Judgement, Sense
from lexicon.senses.collapsing import Label
from lexicon.senses.names import LABELS, MAX_KEY, MAX_LEMMA, Name, starter_senses
from subjsite.accounts.models import Project, User
from subjsite.errors import Refusal


def on_senses(judgements: QuerySet[Judgement]) -> QuerySet[Judgement]:
    return judgements.filter(sense__isnull=False)


def labels_in(project: Project) -> dict[Name, Label]:
    """What people settled, and the starter's label only where nobody has given one."""
    people = outcomes(on_senses(project.judgements.all()), "sense__lemma", "sense__key")
    starter = {name: Label(sense.label, by_model=True) for name, sense in starter_senses().items()}
    return starter | {Name(*name): Label(value) for name, value in people.items()}


def store_senses(project: Project, senses: Mapping[Name, dict[str, Any]]) -> dict[Name, int]:
    """Make the rows that are missing, with the fields given for them. Returns each sense's id."""
    rows = (
        Sense(project=project, inventory=name.inventory, **name._asdict(), **{"pos": name.pos} | fields)
        for name, fields in senses.items()
    )
    Sense.objects.bulk_create(rows, ignore_conflicts=True, batch_size=500)
    stored = project.senses.all() if len(senses) > 500 else project.senses.filter(key__in=[n.key for n in senses])
    return {Name(lemma, key): pk for lemma, key, pk in stored.values_list("lemma", "key", "pk")}


def storable(names: Iterable[Name]) -> list[Name]:
    return [name for name in names if 0 < len(name.lemma) <= MAX_LEMMA and len(name.key) <= MAX_KEY]


@transaction.atomic
def set_label(project: Project, name: Name, pos: str, value: str, *, rater: User | None) -> None:
    """Set a member's label, or gold's. An empty value takes it back."""
    if value and value not in LABELS:
        raise Refusal(f"There is no label “{value}”. Choose from: {', '.join(LABELS)}.", field="label")
    whose: dict[str, Any] = {"rater": rater, "source": "" if rater else GOLD}
    if value:
        sense = store_senses(project, {name: {"pos": pos}})[name]
        project.judgements.update_or_create(sense_id=sense, **whose, defaults={"value": value})
    else:
        project.judgements.filter(sense__lemma=name.lemma, sense__key=name.key, **whose).delete()
