"""The one way in which XML is opened. No outside entity, DTD or address is ever read.

libxml2 itself refuses entities that expand to over five times the file, and elements nested over 2,048 deep.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from lxml import etree

from corpora.formats.files import File
from corpora.formats.report import place
from subjsite.errors import Refusal

Element = etree._Element

MAX_TREE = 200 * 2**20  # for a file that is held whole, which takes several times its size
SNIFFED, STEP = 2**14, 2**9  # bytes in all, and at a time
OPTIONS: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,  # else a text or an attribute ends at 10 MB
    "remove_comments": True,
    "remove_pis": True,
}


def root_tag(file: File) -> str:
    """The name of the first element, without its namespace, or "" if the file does not begin as XML."""
    parser = etree.XMLPullParser(["start"], recover=True, **OPTIONS)
    with file.open() as stream, suppress(etree.XMLSyntaxError):
        for _ in range(SNIFFED // STEP):
            parser.feed(stream.read(STEP))
            for _, element in parser.read_events():
                return local_name(element)
    return ""


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def parse(file: File) -> Element:
    """The root of the whole tree."""
    if file.size > MAX_TREE:
        raise Refusal(f"{file.name}: The file is larger than the limit of {MAX_TREE >> 20} MB for XML. Split it.")
    with file.open() as stream, _refusing(file):
        return etree.parse(stream, etree.XMLParser(**OPTIONS)).getroot()


def elements(file: File, *tags: str) -> Iterator[Element]:
    """Each whole element with one of these tags. It is emptied, and what is before it dropped, once it was used."""
    with file.open() as stream, _refusing(file):
        for _, element in etree.iterparse(stream, tag=tags, **OPTIONS):
            yield element
            element.clear(keep_tail=True)
            while (previous := element.getprevious()) is not None:
                previous.getparent().remove(previous)


@contextmanager
def _refusing(file: File) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        # What follows the first comma is the position again, or advice to programmers.
        reason = error.msg.partition(", ")[0].strip().rstrip(".")
        raise Refusal(f"{place(file.name, error.lineno or None)}: The XML cannot be read ({reason}).") from None
