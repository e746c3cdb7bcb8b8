"""Parsing with spaCy."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from corpora.text.download import parser_folder
from corpora.text.lemmas import RULES, Lemmatiser, Reading
from corpora.text.parse import Parse
from corpora.text.segments import Segment, pieces

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

Parsed = tuple["Doc", list[Reading]]
BATCH_TOKENS = 4000
_one_at_a_time = threading.Lock()  # the web server's threads share the pipeline


@cache
def pipeline() -> "Language":
    import spacy
    from thinc.api import NumpyOps, set_current_ops

    set_current_ops(NumpyOps(use_blis=False))  # NumPy's BLAS is about twice as fast as the bundled BLIS
    return parting_at_dashes(spacy.load(parser_folder(), exclude=["ner", "senter"]))


@cache
def _lemmatiser() -> Lemmatiser:
    return Lemmatiser(pipeline())


def parting_at_dashes(nlp: "Language") -> "Language":
    """By default a dash parts only letters, which leaves "absurd—[applause]—and" one token and hides its words."""
    from spacy.util import compile_infix_regex

    infixes = compile_infix_regex([*(nlp.Defaults.infixes or ()), "—"])
    nlp.tokenizer.infix_finditer = infixes.finditer  # type: ignore[union-attr]
    return nlp


def parser_name() -> str:
    return "{lang}_{name} {version}".format(**pipeline().meta)


def parse_texts(texts: Sequence[tuple[str, list[Segment]]]) -> list[Parse]:
    """Parse the segments of each text. Whatever lies outside them gets no tokens."""
    with _one_at_a_time:
        docs = _parsed(_tokenised(texts))
        return [_assemble(text, cuts, docs) for text, cuts in texts]


def _tokenised(texts: Sequence[tuple[str, list[Segment]]]) -> Iterator["Doc"]:
    for text, cuts in texts:
        for segment in cuts:
            for start, end in pieces(text, segment.start, segment.end):
                doc = pipeline().make_doc(text[start:end])
                if segment.is_sentence and len(doc):
                    starts_sentence = np.full(len(doc), -1)
                    starts_sentence[0] = 1
                    doc.from_array(["SENT_START"], starts_sentence.astype("uint64"))  # type: ignore[arg-type]
                yield doc


def _parsed(docs: Iterator["Doc"]) -> Iterator[Parsed]:
    """Batch by tokens, not by count, so that memory is the same for sentences and for chapters."""
    batch, size = [], 0
    for doc in docs:
        batch.append(doc)
        size += len(doc)
        if size >= BATCH_TOKENS:
            yield from _run(batch)
            batch, size = [], 0
    yield from _run(batch)


def _run(batch: list["Doc"]) -> Iterator[Parsed]:
    docs = list(pipeline().pipe(batch, batch_size=len(batch) or 1, disable=RULES))
    return zip(docs, _lemmatiser().readings(docs), strict=True)


def _assemble(text: str, cuts: list[Segment], docs: Iterator[Parsed]) -> Parse:
    parse = Parse(text)
    for segment in cuts:
        for offset, _ in pieces(text, segment.start, segment.end):
            doc, readings = next(docs)
            for sentence in [doc[:]] if segment.is_sentence else doc.sents:
                _add_tokens(parse, sentence, readings, offset)
                if not segment.is_sentence and len(parse) > parse.breaks[-1]:
                    parse.sentences.append((parse.starts[parse.breaks[-1]], parse.ends[-1]))
                    parse.breaks.append(len(parse))
        if segment.is_sentence:
            parse.sentences.append((segment.start, segment.end))
            parse.breaks.append(len(parse))
    return parse


def _add_tokens(parse: Parse, sentence: "Span", readings: list[Reading], offset: int) -> None:
    tokens = [token for token in sentence if not token.is_space]
    index = {token.i: position for position, token in enumerate(tokens, start=len(parse))}
    for token in tokens:
        parse.starts.append(offset + token.idx)
        parse.ends.append(offset + token.idx + len(token))
        parse.heads.append(index.get(token.head.i, index[token.i]))
        pos, lemma = readings[token.i]
        parse.lemmas.append(lemma)
        parse.pos.append(pos)
        parse.tags.append(token.tag_)
        parse.deps.append(token.dep_)
