"""Time the parser beside spaCy as it loads by default, on one core, and count the tokens on which they differ.

SUBJSITE_TEST_DATA=FOLDER python -m benchmarks.analysis [--every N]
"""

import argparse
import os
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BATCH = 40  # about as many articles as one analysis job has


def stock_tokens(docs: Iterator[Any], offsets: list[int]) -> set[tuple[Any, ...]]:
    from corpora.text.parse import normalised

    return {
        (at + t.idx, t.tag_, t.pos_, normalised(t.lemma_), t.dep_, at + (t if t.head.is_space else t.head).idx)
        for at in offsets
        for t in next(docs)
        if not t.is_space
    }


def own_tokens(parse: Any) -> set[tuple[Any, ...]]:
    heads = [parse.starts[head] for head in parse.heads]
    return set(zip(parse.starts, parse.tags, parse.pos, parse.lemmas, parse.deps, heads, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=4, help="read every Nth BBC article")
    every = parser.parse_args().every
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    import spacy

    from corpora.formats import read_corpus
    from corpora.formats.report import Report
    from corpora.text.download import parser_folder
    from corpora.text.parser import parse_texts, pipeline
    from corpora.text.segments import segments
    from subjsite.database import batched

    records = read_corpus(Path(os.environ["SUBJSITE_TEST_DATA"], "text", "bbc-news.zip"), Report())
    texts = [record.text for record in records][::every]
    stock = spacy.load(parser_folder())  # before `pipeline` chooses another BLAS for what is loaded later
    stock("Warm up."), pipeline()("Warm up.")
    seconds, tokens, differing = Counter[str](), 0, 0
    for batch in batched(texts, BATCH):  # in turns, so that a change in the machine's load reaches both
        cuts = [(text, segments(text, None)) for text in batch]
        began = time.process_time()
        docs = iter(list(stock.pipe(text[s.start : s.end].strip() for text, parts in cuts for s in parts)))
        between = time.process_time()
        parses = parse_texts(cuts)
        seconds.update({"spaCy": between - began, "Subjsite": time.process_time() - between})
        for (text, parts), parse in zip(cuts, parses, strict=True):
            offsets = [s.end - len(text[s.start : s.end].lstrip()) for s in parts]
            tokens += len(parse)
            differing += len(own_tokens(parse) - stock_tokens(docs, offsets))
    for name, spent in seconds.items():
        print(f"{name}: {tokens / spent:,.0f} tokens per core-second")
    print(f"{seconds['spaCy'] / seconds['Subjsite']:.1f} times as fast, on {len(texts):,} articles.")
    print(f"{differing:,} of {tokens:,} tokens differ in tag, part of speech, lemma, dependency or head.")


if __name__ == "__main__":
    main()
