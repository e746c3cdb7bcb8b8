from typing import Any

from django import forms

from lexicon.clues import ANY_POS, POLARITIES, STRENGTHS, TAGS, WEAK, Clue
from lexicon.formats import spelling
from lexicon.listings import Listing, Sets
from subjsite.forms import options

INFLECTIONS = {"y": "any inflection", "n": "exactly"}


class EntryForm(forms.Form):
    text = forms.CharField(label="Word or phrase", max_length=spelling.MAX_LENGTH)
    pos = forms.ChoiceField(label="Part of speech", initial=ANY_POS, help_text="A phrase matches any.")
    stemmed = forms.ChoiceField(label="Matches", initial="y")
    strength = forms.ChoiceField(required=False, initial=WEAK, choices=options(STRENGTHS, "none: not a clue"))
    polarity = forms.ChoiceField(required=False, label="Prior polarity", choices=options(POLARITIES, "none"))
    sets = forms.CharField(required=False, help_text="Such as: psych verbs:strong; negators")
    revision = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1, widget=forms.HiddenInput)

    def __init__(self, *args: Any, listing: Listing | None = None, **kwargs: Any) -> None:
        """An imported phrase may have a value for each word, which is then offered too."""
        super().__init__(*args, **kwargs)
        self.auto_id = "entry-%s"
        if listing:
            clue, sets = listing.clue, spelling.sets_text(listing, origins=False)
            self.initial.update(text=clue.text, strength=clue.strength, polarity=clue.polarity, sets=sets)
            self.initial.update(pos=spelling.pos_text(clue), stemmed=spelling.stemmed_text(clue))
        for name, choices in (("pos", dict(options(TAGS))), ("stemmed", INFLECTIONS)):
            field, own = self.fields[name], self.initial.get(name)
            assert isinstance(field, forms.ChoiceField)
            field.choices = list((choices | ({own: own} if own and own not in choices else {})).items())


def entered(*, text: str, pos: str, stemmed: str, strength: str, polarity: str, sets: str) -> tuple[Clue, Sets]:
    members = spelling.sets_of(sets, origin="")
    clue = Clue(spelling.words_of(text, pos, stemmed), strength, polarity)
    return clue, {name: member.strength for name, member in members.items()}
