"""The syntactic contexts of adjectives and verbs, which stand in for the extraction patterns that only nouns have."""

from collections.abc import Iterator

from corpora.text.parse import Parse


def adjective_contexts(parse: Parse, adjective: int) -> Iterator[str]:
    head, relation = parse.heads[adjective], parse.deps[adjective]
    if relation == "amod":
        yield f"<adj> {parse.lemmas[head]}"
    elif relation in ("acomp", "oprd"):
        yield f"{parse.lemmas[head]} <adj>"
    yield from _shared(parse, adjective, "<adj>")


def verb_contexts(parse: Parse, verb: int) -> Iterator[str]:
    if parse.deps[verb] == "xcomp":
        yield f"{parse.lemmas[parse.heads[verb]]} to <verb>"
    for child in parse.children[verb]:
        if parse.deps[child] == "nsubj":
            yield f"{parse.lemmas[child]} <verb>"
        elif parse.deps[child] in ("dobj", "nsubjpass", "prt"):
            yield f"<verb> {parse.lemmas[child]}"
    yield from _shared(parse, verb, "<verb>")


def _shared(parse: Parse, token: int, slot: str) -> Iterator[str]:
    if parse.deps[token] == "conj":
        yield f"{slot} and {parse.lemmas[parse.heads[token]]}"
    for child in parse.children[token]:
        if parse.deps[child] == "conj":
            yield f"{slot} and {parse.lemmas[child]}"
        elif parse.deps[child] == "advmod":
            yield f"{parse.words[child]} {slot}"
        elif parse.deps[child] == "prep":
            yield f"{slot} {parse.words[child]}"
        elif parse.deps[child] in ("ccomp", "xcomp"):
            yield f"{slot} {'that' if parse.deps[child] == 'ccomp' else 'to'}"
