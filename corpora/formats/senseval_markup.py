"""Making a Senseval file well-formed XML that needs no DTD. Its lines keep their numbers.

The files come from SGML: they use the British National Corpus's entities, and may have bare ampersands and no root.
Their DTD is no help, because it only turns `&eacute;` into `[eacute]`.
"""

import io
import re
from functools import partial
from html.entities import html5

from corpora.formats.files import File
from corpora.formats.report import Report

GREEK = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"  # as ISO 8879 spells them, from alpha on
CHARACTERS = (
    {name.removesuffix(";"): character for name, character in html5.items()}
    | {f"{name}gr": chr(ord("α") + number) for number, name in enumerate(GREEK.split())}
    | {f"{name.upper()}gr": chr(ord("α") + number).upper() for number, name in enumerate(GREEK.split())}
    | {"bquo": "“", "equo": "”", "rehy": "-", "ft": "′", "ins": "″", "shilling": "/-"}
    | {"frac17": "⅐", "frac19": "⅑", "frac47": "4/7"}
)
AMPERSAND = re.compile(r"&(?!#\d+;|#x[\da-fA-F]+;)(?:([A-Za-z]\w*);)?")
# [gap] and [unclear] stay, because they stand for words.
BNC_MARKUP = re.compile(
    r"\[/?(p|pb|hi|head|ptr|div\d?|caption|item|label|list|u|l|corr|sic|quote|pause|loc|shift|poem|vocal|note|sp|spkr"
    r"|bibl|trunc|salute|event|align|stage|reg)\]"
)
FIRST_ELEMENT = re.compile(r"(?=<(corpus|lexelt)\b)")


def well_formed(file: File, report: Report) -> File:
    text = re.sub(r"<\?xml[^<>\n]*>", "", file.text(report))
    if "[/p]" in text:
        text, count = BNC_MARKUP.subn("", text)
        report.warn("Marks of layout, such as [p] and [hi], that were taken out of the texts", file.name, count=count)

    def reference(found: re.Match[str]) -> str:
        if not (name := found[1]):
            return "&amp;"
        if name not in CHARACTERS:
            report.warn("Entities that name no known character, and were kept in square brackets", found[0])
        return "".join(f"&#{ord(character)};" for character in CHARACTERS.get(name, f"[{name}]"))

    content = (FIRST_ELEMENT.sub("<sample>", AMPERSAND.sub(reference, text), count=1) + "</sample>").encode()
    return File(file.name, len(content), partial(io.BytesIO, content))
