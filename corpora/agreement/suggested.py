"""How far a model's suggestions were in play. People who saw the same ones did not work independently."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from subjsite.wording import counted, listed

Data = dict[str, Any]
Use = tuple[int, str, str]  # a document, a person, and the model that made the suggestions


def suggestions_in(shown: Iterable[Use], accepted: Iterable[Use]) -> Data | None:
    """`accepted` has an item for each span, and what was accepted was also shown. None if there is neither."""
    spans = Counter(accepted)
    if not (uses := {*shown, *spans}):
        return None
    documents = Counter(person for _, person in {use[:2] for use in uses})
    own = Counter(person for _, person, _ in spans.elements())
    return {
        "models": sorted({model for _, _, model in uses}),
        "documents": len({document for document, _, _ in uses}),
        "spans": spans.total(),
        "people": [{"name": name, "documents": documents[name], "spans": own[name]} for name in sorted(documents)],
    }


def notice_of(suggestions: Data) -> str:
    people = (f"{person['name']} in {person['documents']:,}" for person in suggestions["people"])
    return (
        f"Suggestions by {listed(suggestions['models'])} were shown in {counted(suggestions['documents'], 'document')} "
        f"(to {listed(people, 20)}), and {counted(suggestions['spans'], 'span')} came from them. "
        "People who see the same suggestions do not work independently, so their agreement can be too high."
    )
