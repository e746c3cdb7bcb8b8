"""One XMI file: a text, its sentences, and one person's annotations."""

import re
from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from corpora.formats import xmlfiles
from corpora.formats.countings import UTF16, converted
from corpora.formats.files import File
from corpora.formats.report import Report, at, place
from corpora.formats.uima.typesystem import CUSTOM, MACHINERY, TypeSystem, is_sentence, short_name, type_name
from corpora.formats.xmlfiles import Element
from corpora.records import MAX_LABEL, SENTENCE, Draft, Span
from corpora.scheme import check_imported
from subjsite.errors import Refusal

ID = "{http://www.omg.org/XMI}id"
VIEW = "{http:///uima/cas.ecore}View"
NOT_FEATURES = (ID, "sofa", "begin", "end")
ENDS = ("Governor", "Dependent")  # of a relation
PLAIN = re.compile(r"uima\.cas\.(String|Boolean|Byte|Short|Integer|Long|Float|Double)(Array|List)?")
NUMBERS = {"Byte": int, "Short": int, "Integer": int, "Long": int, "Float": float, "Double": float}
OFFSET = re.compile("[0-9]{1,12}")
UNTYPED = "Without a type system, features were read as texts, and only relations and slots as links."
LOST_LINKS = "Links to something that was skipped, which were dropped"


@dataclass
class Cas:
    text: str
    metadata: dict[str, Any] = field(default_factory=dict)
    sentences: set[Span] = field(default_factory=set)
    drafts: list[Draft] = field(default_factory=list)


def title_of(file: File) -> str:
    return next((element.get("documentTitle", "") for element in xmlfiles.elements(file, "{*}DocumentMetaData")), "")


def read_cas(file: File, types: TypeSystem, report: Report) -> Cas:
    return _Reader(file, types, report).read()


class _Reader:
    def __init__(self, file: File, types: TypeSystem, report: Report) -> None:
        self.file, self.types, self.report = file, types, report
        self.root = xmlfiles.parse(file)
        self.by_id = {element.get(ID): element for element in self.root}
        sofas = [sofa for sofa in self.root.iterfind("{*}Sofa") if sofa.get("sofaString")]
        if not sofas:
            raise Refusal(f"{file.name}: It holds no text (sofaString). Export the document as UIMA CAS XMI.")
        sofa = min(sofas, key=lambda sofa: sofa.get("sofaID") != "_InitialView")
        self.sofa, self.cas = sofa.get(ID), Cas(sofa.get("sofaString", ""))
        if others := len(sofas) - 1:
            report.warn("Texts of further views that were skipped", file.name, count=others)

    def read(self) -> Cas:
        elements = [e for e in self.root if e.get("sofa") and e.tag != VIEW and self._is_kept(e)]
        drafts: dict[Any, Draft] = {}
        for element, span in zip(elements, self._spans(elements), strict=True):
            if is_sentence(kind := type_name(str(element.tag))):
                self.cas.sentences.add(span)
            elif (id := element.get(ID)) in drafts:
                raise Refusal(f"{self.file.name}: Two annotations have the xmi:id “{id}”.")
            else:
                with at(self.file.name, element.sourceline):
                    drafts[id] = self._draft(element, kind, span)
        self.cas.drafts = _linked(drafts, self.file, self.report)
        return self.cas

    def _is_kept(self, element: Element) -> bool:
        kind = type_name(str(element.tag))
        if element.get("sofa") != self.sofa:
            self.report.warn("Annotations of further views that were skipped", self.file.name)
        elif MACHINERY.fullmatch(kind) and not is_sentence(kind):
            self.report.warn(f"{short_name(kind)} annotations, which are machinery, that were skipped")
            if (language := element.get("language", "x-unspecified")) != "x-unspecified":
                self.cas.metadata["language"] = language
        elif element.get("begin") is None and element.get("end") is None:
            self.report.warn(f"{short_name(kind)} annotations, which mark no words, that were skipped", self.file.name)
        else:
            return True
        return False

    def _spans(self, elements: list[Element]) -> list[Span]:
        given = [(_offset(element, "begin"), _offset(element, "end")) for element in elements]
        if (spans := converted(self.cas.text, given, [UTF16])) is not None:
            return spans
        first = bisect_left(
            range(len(given)), True, key=lambda n: not converted(self.cas.text, given[: n + 1], [UTF16])
        )
        element = elements[first]
        raise Refusal(
            f"{place(self.file.name, element.sourceline)}: The span {element.get('begin')} to {element.get('end')} "
            "does not lie on whole characters of the text. UIMA's offsets count UTF-16 units."
        )

    def _draft(self, element: Element, kind: str, span: Span) -> Draft:
        draft = Draft(SENTENCE if kind == f"{CUSTOM}Sentence" else short_name(kind), *span, id=element.get(ID))
        for name, value in element.items():
            if name not in NOT_FEATURES and value.strip():
                self._add_feature(draft, name, value, self.types.range(kind, name))
        for name in dict.fromkeys(map(xmlfiles.local_name, element)):  # a list of texts has an element for each
            if texts := _texts(element, name):
                draft.attributes[name] = texts
        check_imported(draft.type, draft.attributes)
        return draft

    def _add_feature(self, draft: Draft, name: str, value: str, declared: str) -> None:
        targets = [self.by_id.get(id) for id in value.split()]
        found = [target for target in targets if target is not None]
        if not declared and name not in ENDS:
            if len(found) < len(targets) or any(target.get("target") is None for target in found):
                self.report.note(UNTYPED)
                draft.attributes[name] = value
                return
        elif declared == "uima.cas.StringArray" and len(found) == 1:
            draft.attributes[name] = _texts(found[0], "elements")
            return
        elif PLAIN.fullmatch(declared):
            draft.attributes[name] = _typed(value, short_name(declared))
            return
        ids = value.split()
        if len(found) == 1 and type_name(str(found[0].tag)) == "uima.cas.FSArray":
            ids = found[0].get("elements", "").split()
        for id in ids:
            slot, link = name, self.by_id.get(id)
            if link is not None and link.get("sofa") is None:  # INCEpTION's slot: a role and what fills it
                slot, id = link.get("role", "").strip()[:MAX_LABEL] or name, link.get("target", "0")
            if id != "0":  # UIMA's null
                draft.links.setdefault(slot, []).append(id)


def _offset(element: Element, name: str) -> int:
    """One that is no number gives a place outside every text."""
    return int(value) if OFFSET.fullmatch(value := element.get(name, "0")) else -1


def _texts(element: Element, name: str) -> str:
    return ",".join(filter(None, (child.text for child in element.iterfind(f"{{*}}{name}"))))


def _typed(value: str, kind: str) -> Any:
    if kind == "Boolean":
        return value == "true"
    with suppress(KeyError, ValueError):
        if abs(number := NUMBERS[kind](value)) < 2**63:  # JSON holds no more, and no NaN
            return number
    return value


def _linked(drafts: dict[Any, Draft], file: File, report: Report) -> list[Draft]:
    """A relation with at most a label becomes a link. One with more features stays an annotation, to keep them."""
    pointed_at = {id for draft in drafts.values() for ids in draft.links.values() for id in ids}
    for relation in list(drafts.values()):
        labels = list(relation.attributes.values())
        simple = len(labels) <= 1 and all(isinstance(label, str) and len(label) <= MAX_LABEL for label in labels)
        if simple and relation.links.keys() == set(ENDS) and relation.id not in pointed_at:
            del drafts[relation.id]
            if governor := drafts.get(relation.links["Governor"][0]):
                governor.links.setdefault(labels[0] if labels else relation.type, []).extend(
                    relation.links["Dependent"]
                )
            else:
                report.warn(LOST_LINKS, file.name)
    for draft in drafts.values():
        if lost := sum(id not in drafts for ids in draft.links.values() for id in ids):
            report.warn(LOST_LINKS, file.name, count=lost)
            draft.links = {slot: kept for slot, ids in draft.links.items() if (kept := [i for i in ids if i in drafts])}
    return sorted(drafts.values(), key=lambda draft: (draft.start, draft.end))
