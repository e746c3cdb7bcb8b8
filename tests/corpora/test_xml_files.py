from io import BytesIO

import pytest

from corpora.formats import xmlfiles
from corpora.formats.files import File
from subjsite.errors import Refusal

LEVELS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))


def xml(content, encoding="utf-8"):
    data = content.encode(encoding)
    return File("a.xml", len(data), lambda: BytesIO(data))


@pytest.fixture(params=["whole", "streamed"])
def text_of(request):
    if request.param == "whole":
        return lambda content: xmlfiles.parse(xml(content)).text
    return lambda content: [element.text for element in xmlfiles.elements(xml(content), "a")][-1]


def test_entities_that_the_file_defines_are_read(text_of):
    assert text_of('<!DOCTYPE a [<!ENTITY e "é">]><a>&e;<!-- no -->&amp;&#x1F600;</a>') == "é&😀"


@pytest.mark.parametrize(
    "doctype", ['[<!ENTITY e SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % p SYSTEM "{dtd}"> %p;]']
)
def test_other_files_are_never_read(text_of, tmp_path, doctype):
    (text := tmp_path / "other.txt").write_text("outside")
    (dtd := tmp_path / "other.dtd").write_text('<!ENTITY e "outside">')
    with pytest.raises(Refusal, match=r"a\.xml, line 1: .*not defined"):
        text_of(f"<!DOCTYPE a {doctype.format(text=text, dtd=dtd)}><a>&e;</a>")


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{LEVELS}]><a>&e9;</a>', "amplification"),
        ("<a>" + "<b>" * 3000 + "</b>" * 3000 + "</a>", "depth"),
        ("<a>\n<b>\n</a>", "line 3: .*mismatch"),
    ],
    ids=["entities", "nesting", "syntax"],
)
def test_bad_xml_is_refused_with_the_reason(text_of, content, reason):
    with pytest.raises(Refusal, match=reason):
        text_of(content)


def test_a_text_may_be_over_ten_megabytes(text_of):
    assert len(text_of(f"<a>{'語' * 4_000_000}</a>")) == 4_000_000


@pytest.mark.parametrize(
    ("file", "tag"),
    [
        (xml('<?xml version="1.0"?><!-- c --><x:XMI xmlns:x="u"><broken &e;'), "XMI"),
        (xml('<!DOCTYPE corpus SYSTEM "a.dtd"><corpus>&eacute;</corpus>', "utf-16"), "corpus"),
        (xml("1 < 2"), ""),
        (xml(""), ""),
    ],
)
def test_the_root_is_named_whatever_follows(file, tag):
    assert xmlfiles.root_tag(file) == tag
