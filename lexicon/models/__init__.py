from lexicon.models.bootstrapping import BootstrapRun, Candidate
from lexicon.models.entries import Entry, EntrySet, Lexicon, SetMember
from lexicon.models.senses import Judgement, Sense

__all__ = ["BootstrapRun", "Candidate", "Entry", "EntrySet", "Judgement", "Lexicon", "Sense", "SetMember"]
