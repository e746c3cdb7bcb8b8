"""CoNLL-2003's layout with BIO tags. A line has the token, its document, its offsets and its tag."""

import re
from collections.abc import Iterable, Iterator

from corpora.formats.report import Report
from corpora.formats.tokens import Tokens, token_ranges, tokenised
from corpora.records import Record
from corpora.subjectivity import DIRECT, EXPRESSIVE

DOCUMENT_START = "-DOCSTART- -X- O O\n"
OUTSIDE = "O"
# Where spans overlap, these win in this order: MPQA's attitudes and targets would otherwise cover most of them.
PRECEDENCE = {DIRECT: 0, EXPRESSIVE: 1, "objective-speech-event": 2, "agent": 3}


def write(records: Iterable[Record], report: Report) -> Iterator[bytes]:
    """The records hold the expressions of one layer, which finished them: every other token is written as O."""
    for record, tokens in tokenised(records, report):
        if record.metadata or record.subsets or record.split:
            report.warn("Documents written without their metadata, subsets and split", record.name)
        name, lines = _unspaced(record.name), [DOCUMENT_START]
        for token, (start, end, tag) in enumerate(
            zip(tokens.starts, tokens.ends, _tags(record, tokens, report), strict=True)
        ):
            if token in tokens.openings:
                if tag.startswith("I-"):
                    report.warn("Sentences joined to the one before, as a span runs across both", record.name)
                else:
                    lines.append("\n")
            lines.append(f"{record.text[start:end]} {name} {start}:{end} {tag}\n")
        yield "".join([*lines, "\n"]).encode()


def _tags(record: Record, tokens: Tokens, report: Report) -> list[str]:
    tags = [OUTSIDE] * len(tokens.starts)
    for draft in sorted(record.annotations, key=lambda d: (PRECEDENCE.get(d.type, len(PRECEDENCE)), d.start - d.end)):
        kind, written = _unspaced(draft.type), False
        for part in token_ranges(draft, record, tokens, report):
            if any(tags[token] != OUTSIDE for token in part):
                report.warn(f"Left out, {draft.type} spans that overlap another", record.name)
            else:
                tags[part.start : part.stop] = [f"B-{kind}", *[f"I-{kind}"] * (len(part) - 1)]
                written = True
        if written and (draft.attributes or draft.links):
            report.warn("Spans written without their attributes and links", record.name)
    return tags


def _unspaced(name: str) -> str:
    return re.sub(r"\s", "_", name) or "_"
