"""A word's senses and the list of words, with the labels that one member may see."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lexicon.judgements import GOLD, RATER_NAME, outcomes, seen_by, settle
from lexicon.senses.labelling import on_senses, set_label
from lexicon.senses.names import POS, WORDNET, Name, as_lemma, starter_senses
from lexicon.senses.resources import wordnet
from lexicon.senses.wordnet import Meaning
from subjsite.accounts.models import Project, Role, User
from subjsite.errors import Refusal

# Which words a list shows, by their row.
STATUSES: dict[str, Callable[[dict[str, Any]], bool]] = {
    "unfinished": lambda row: row["mine"] < row["senses"],
    "finished": lambda row: row["mine"] == row["senses"],
    "disputed": lambda row: row["disputed"] > 0,
}


@dataclass
class Shown:
    name: Name
    pos: str
    meaning: Meaning
    mine: str | None = None
    gold: str | None = None
    labels: dict[str, str] = field(default_factory=dict)  # by rater
    has_model_label: bool = False
    model_label: str | None = None

    @property
    def settled(self) -> str | None:
        return settle(self.gold, self.labels.values())


def senses_of(project: Project, user: User, word: str, pos: str = "") -> list[Shown]:
    """WordNet's, the project's own and the starter's. Whoever may label sees the starter's label only after theirs."""
    lemma, starter = as_lemma(word), starter_senses()
    meanings = dictionary.meanings(lemma) if (dictionary := wordnet()) else {}
    senses = {name: Shown(name, name.pos, meaning) for name, meaning in meanings.items()}
    for row in project.senses.filter(lemma=lemma):
        own = senses.setdefault(name := Name(lemma, row.key), Shown(name, row.pos, Meaning(row.gloss)))
        own.meaning = own.meaning._replace(examples=own.meaning.examples or tuple(row.examples))
    for name, known in starter.items():
        if name.lemma == lemma and name.inventory != WORDNET:
            senses.setdefault(name, Shown(name, known.pos, Meaning()))
    judgements = seen_by(user, project).filter(sense__lemma=lemma).order_by("pk")
    for key, rater, rater_name, value in judgements.values_list("sense__key", "rater", RATER_NAME, "value"):
        if not (sense := senses.get(Name(lemma, key))):  # stored since the rows above were read
            continue
        if rater is None and rater_name == GOLD:
            sense.gold = value
        else:
            sense.labels[rater_name] = value
        if rater == user.pk:
            sense.mine = value
    for name, sense in senses.items():
        sense.has_model_label = name in starter
        if name in starter and (sense.mine or not user.has_role(project.pk, Role.ANNOTATOR)):
            sense.model_label = starter[name].label
    ordered = (senses[name] for name in (*meanings, *sorted(senses.keys() - meanings.keys())))
    return [sense for sense in ordered if pos not in POS or sense.pos in (pos, "")]


def sense_named(project: Project, user: User, name: Name) -> Shown:
    for sense in senses_of(project, user, name.lemma):
        if sense.name == name:
            return sense
    if not name.lemma:
        raise Refusal(f"“{name.key}” is no WordNet sense key, so give its word too.", field="word")
    raise Refusal(f"“{name.lemma}” has no known sense “{name.key}”. Add WordNet, or import the sense.", field="key")


def give_label(project: Project, user: User, name: Name, value: str, *, gold: bool = False) -> Shown:
    """Label a sense that is known, and return it as it then stands."""
    set_label(project, name, sense_named(project, user, name).pos, value, rater=None if gold else user)
    return sense_named(project, user, name)


def word_rows(project: Project, user: User, q: str = "", status: str = "") -> list[dict[str, Any]]:
    """The starter's words and the project's, in alphabetical order, with how far each is labelled."""
    dictionary, starter = wordnet(), starter_senses()
    listed = [name for name in starter if dictionary or name.inventory != WORDNET]
    names = defaultdict(set)
    for name in (*listed, *map(Name._make, project.senses.values_list("lemma", "key"))):
        if as_lemma(q) in name.lemma:
            names[name.lemma].add(name)
    judgements = on_senses(seen_by(user, project))
    mine = set(judgements.filter(rater=user).values_list("sense__lemma", "sense__key"))
    people = outcomes(judgements, "sense__lemma", "sense__key")
    rows = []
    for lemma, senses in sorted(names.items()):
        senses.update(dictionary.names(lemma) if dictionary else ())
        judged = [people[name] for name in senses if name in people]
        rows.append(
            {
                "word": lemma,
                "senses": len(senses),
                "mine": len(senses & mine),
                "settled": len(judged) - judged.count(None),
                "disputed": judged.count(None),
                "model_labelled": sum(name in starter and name not in people for name in senses),
            }
        )
    return list(filter(STATUSES[status], rows)) if status in STATUSES else rows
