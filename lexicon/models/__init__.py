from lexicon.models.bootstrapping import BootstrapRun, Candidate, DocumentPatterns, SeedSuggestion
from lexicon.models.entries import Entry, EntrySet, Lexicon, SetMember
from lexicon.models.history import EntryChange, LexiconEdit
from lexicon.models.judgements import Destination, Judgement, ReviewedEntry
from lexicon.models.senses import Sense

__all__ = [
    "BootstrapRun",
    "Candidate",
    "Destination",
    "DocumentPatterns",
    "Entry",
    "EntryChange",
    "EntrySet",
    "Judgement",
    "Lexicon",
    "LexiconEdit",
    "ReviewedEntry",
    "SeedSuggestion",
    "Sense",
    "SetMember",
]
