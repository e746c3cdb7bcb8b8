"""The roles that a lexicon's sets play for the classifiers, by the sets' names."""

from fnmatch import fnmatchcase

PSYCH_VERBS, JUDGEMENT_VERBS = "psych-verbs", "judgement-verbs"
DESIRE_VERBS, SPEECH_VERBS = "desire-verbs", "speech-verbs"
OTHER_MANUAL, BOOTSTRAPPED = "other-manual", "bootstrapped"
INTENSIFIERS, NEGATORS, NOT_NEGATING = "intensifiers", "negators", "not-negating"
GENERAL_SHIFTERS, NEGATIVE_SHIFTERS, POSITIVE_SHIFTERS = "general-shifters", "negative-shifters", "positive-shifters"

# A set has a role if it bears the role's name, as the starter lexicon's classes do, or one of OpinionFinder's for it.
CLASSES = {
    PSYCH_VERBS: ("bl_psych_verb",),
    JUDGEMENT_VERBS: ("bl_judge_verb",),
    DESIRE_VERBS: ("bl_desire_verb",),
    SPEECH_VERBS: ("ballmerLen[1-3]",),
    INTENSIFIERS: ("intensifier",),
    NEGATORS: ("negation",),
    NOT_NEGATING: ("notshifter",),
    GENERAL_SHIFTERS: ("genshifter",),
    NEGATIVE_SHIFTERS: ("shiftneg",),
    POSITIVE_SHIFTERS: ("shiftpos",),
}
THEMES = ("arguing", "emotion", "judgement", "speculation")  # the starter lexicon has each clue in one of these
ROLES = CLASSES | {
    OTHER_MANUAL: (*THEMES, "fn_*", "Pol*", "*jandiss", "jwman"),
    BOOTSTRAPPED: ("basilisk-*", "metaboot-*", "hybrid-run-*"),
}
MANUAL = (PSYCH_VERBS, JUDGEMENT_VERBS, DESIRE_VERBS, SPEECH_VERBS, OTHER_MANUAL)  # of the 2003 classifier
# OpinionFinder's set that appears to come from MPQA's annotations. It has no role, and no evaluation may use it.
LEAKED = "trainJWman"


def role_of(set_name: str) -> str | None:
    for role, patterns in ROLES.items():
        if any(fnmatchcase(set_name, pattern) for pattern in (role, *patterns)):
            return role
    return None
