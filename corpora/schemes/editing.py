"""Changing a project's scheme. Each change takes the annotations along in the same transaction."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Count, TextField
from django.db.models.functions import Cast

from corpora.models import Annotation, ProjectScheme
from corpora.records import Draft
from corpora.scheme import Scheme
from corpora.schemes import edits as scheme_edits
from corpora.schemes.built_in import BUILT_IN
from corpora.schemes.carrying import BATCH, carry, governed, past_states, states
from corpora.schemes.parts import Part, carried, clashes, parts_used
from subjsite.accounts import audit
from subjsite.accounts.models import Action, Project
from subjsite.accounts.projects import clean_name
from subjsite.database import batched
from subjsite.errors import Conflict, Refusal
from subjsite.jsontext import load_json
from subjsite.wording import counted, listed


class Uses:
    """How many annotations use each part of one type."""

    def __init__(self, project: Project, type_name: str) -> None:
        self.counts = Counter[tuple[Any, ...]]()
        rows = governed(project).filter(type=type_name)
        # Most annotations have the same values as many others.
        alike = rows.values_list(Cast("attributes", TextField()), Cast("links", TextField())).annotate(count=Count("*"))
        for attributes, links, count in alike.iterator():
            for part in parts_used({"type": type_name, "attributes": load_json(attributes), "links": load_json(links)}):
                self.counts[part] += count

    def of(self, part: Part) -> int:
        return self.counts[astuple(part)]


def sizes_of_types(project: Project) -> Counter[str]:
    """Counted layer by layer, which is the order of the index."""
    sizes = Counter[str]()
    for _, name, count in governed(project).values_list("layer", "type").annotate(count=Count("*")):
        sizes[name] += count
    return sizes


@contextmanager
def _editing(project: Project) -> Iterator[Scheme]:
    with transaction.atomic():
        scheme = ProjectScheme.of(project.pk, lock=True)
        yield scheme
        ProjectScheme.store(project.pk, scheme)


def add_part(*, project: Project, part: Part, **settings: Any) -> Part:
    part = part.named(clean_name(part.name))
    if "values" in settings:
        settings["values"] = [clean_name(value, field="values") for value in settings["values"]]
    with _editing(project) as scheme:
        scheme_edits.add(scheme, part, **settings)
    return part


def change_part(*, project: Project, part: Part, name: str | None = None, **settings: Any) -> tuple[Part, int]:
    """Returns the part's address afterwards, and how many annotations a new name was carried to."""
    with _editing(project) as scheme:
        if part.level == "slot" and settings.get("target") not in (None, "", part.within(scheme).target):
            _check_links(project, part, settings["target"])
        scheme_edits.configure(scheme, part, **settings)
        if name is None or name == part.name or (renamed := part.named(clean_name(name))) == part:
            return part, 0
        scheme_edits.rename(scheme, part, renamed.name)
        return renamed, carry(project, part.type, partial(carried, old=part, new=renamed))


def merge_part(*, project: Project, part: Part, into: str, prefer: str = "") -> int:
    """Where two attributes that are merged disagree, `prefer` names the one whose value stays."""
    if prefer not in ("", part.name, into):
        raise Refusal(f"Prefer either {part.name} or {into}.", field="prefer")
    target = part.named(into)
    with _editing(project) as scheme:
        scheme_edits.merge(scheme, part, into)
        if part.level == "attribute" and not prefer:
            _check_clashes(project, part, target)
        audit.record(Action.DELETION, f"Merged the scheme's {part.level} “{part}” into “{into}”.", project=project)
        return carry(project, part.type, partial(carried, old=part, new=target, old_wins=prefer == part.name))


def delete_part(*, project: Project, part: Part, affected: int = 0) -> int:
    """`affected` is how many annotations the user was told use the part, so that no more go than they agreed to."""
    with _editing(project) as scheme:
        scheme_edits.delete(scheme, part)
        if (count := Uses(project, part.type).of(part)) != affected:
            message = f"Deleting {part} would affect {counted(count, 'annotation')}. Confirm that number to go on."
            raise Conflict(message, current={"affected": count})
        text = f"Deleted the scheme's {part.level} “{part}”, which {counted(count, 'annotation')} used."
        audit.record(Action.DELETION, text, project=project)
        return carry(project, part.type, partial(carried, old=part, new=None))


def switch_scheme(*, project: Project, built_in: str) -> None:
    """Start again from a built-in scheme, unless it has no place for some annotation."""
    with _editing(project) as scheme:
        scheme.types = BUILT_IN[built_in]().types
        misfits = Counter(state["type"] for state in states(governed(project)) if not _fits(scheme, state))
        if misfits:
            which = listed(f"{count:,} {name}" for name, count in misfits.most_common())
            raise Refusal(
                f"That scheme has no place for {counted(misfits.total(), 'annotation')} ({which}), so nothing was "
                "changed. Merge or delete the types, attributes and values that it lacks first.",
                field="built_in",
            )
        audit.record(Action.DELETION, f"Replaced the scheme with the built-in “{built_in}”.", project=project)


def _fits(scheme: Scheme, state: dict[str, Any]) -> bool:
    try:
        scheme.check(Draft(start=0, end=0, **state))
    except Refusal:
        return False
    return True


def _check_clashes(project: Project, old: Part, new: Part) -> None:
    now = sum(clashes(state, old, new) for state in states(governed(project).filter(type=old.type)))
    past = sum(clashes(state, old, new) for state in past_states(project))
    if now or past:
        raise Refusal(
            f"{old.name} and {new.name} differ in {counted(now, 'annotation')} and "
            f"{counted(past, 'earlier version')}. Choose whose value to keep there.",
            field="prefer",
        )


def _check_links(project: Project, part: Part, target: str) -> None:
    linked = {pk for s in states(governed(project).filter(type=part.type)) for pk in s["links"].get(part.slot, ())}
    others = Annotation.objects.exclude(type=target)
    if count := sum(others.filter(pk__in=ids).count() for ids in batched(linked, BATCH)):
        message = f"{part.name} already links to {counted(count, 'annotation')} of another type than {target}."
        raise Refusal(message, field="target")
