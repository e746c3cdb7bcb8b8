"""What the readers of sense-tagged corpora make of a tag. Sense labels later say whether its sense is subjective."""

import re
from collections.abc import Iterable, Sequence

from corpora.records import GOLD, SENSE, Draft, LayerState, Record, Span
from corpora.scheme import check_imported

INVENTORY = "sense_inventory"  # the key in a document's metadata
WORDNET, SENSEVAL = "wordnet", "senseval"  # sense keys, or a lexical sample's own names
POSITION = re.compile(r"\((a|p|ip)\)(?=:\d\d)")  # on an adjective in older keys: only%5:00:00:single(a):00
# By Senseval's letter, and by the digit that follows the % of a sense key.
PARTS_OF_SPEECH = {
    code: name for name, codes in {"noun": "n1", "verb": "v2", "adj": "aj35", "adverb": "r4"}.items() for code in codes
}


def sense_tag(span: Span, keys: Iterable[str], lemma: str, pos_code: str, fragments: Sequence[Span]) -> Draft:
    attributes = {"key": POSITION.sub("", " ".join(dict.fromkeys(keys)))}
    if lemma:
        attributes["lemma"] = lemma
    if pos_code in PARTS_OF_SPEECH:
        attributes["pos"] = PARTS_OF_SPEECH[pos_code]
    check_imported(SENSE, attributes)
    return Draft(SENSE, *span, attributes, [list(part) for part in fragments] or ())


def tagged_record(name: str, text: str, tags: list[Draft], inventory: str) -> Record:
    """Gold is not completed, because sense tags say nothing of a text's expressions."""
    if not tags:
        return Record(name, text)
    return Record(name, text, {INVENTORY: inventory}, layers={GOLD: LayerState(GOLD)}, annotations=tags, own_name=True)
