"""The text of an XML document, by expat, which fetches nothing and bounds entity expansion."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html.entities import html5
from itertools import chain
from xml.parsers import expat

from postagger.elements import BLOCKS, INLINE, Element, Mark
from postagger.errors import error_at
from postagger.text.markup.prose import Extracted, Prose

DEEPEST = 1000
# No part of the running text, and in TEI's `choice` the reading that is given up.
_UNREAD = frozenset(("teiheader", "math", "svg", "fw", "del"))
_UNREAD_IN_HTML = frozenset(("script", "style"))
_GIVEN_UP = frozenset(("sic", "abbr", "orig", "am"))
_PART_WORDS = frozenset(("w", "tok", "token", "word", "wf", "pc", "l", "lb", "br", "gap"))
# Two of these that touch are two words, as in `<forename>Jo</forename><surname>Lee</surname>`.
_WHOLE_WORDS = frozenset(("a", "date", "num", "ref", "term", "time"))
_BREAKS = frozenset(("lb", "pb", "cb"))
_BLOCKS = BLOCKS | {
    "ab",
    "cell",
    "head",
    "item",
    "lg",
    "list",
    "note",
    "para",
    "s",
    "sp",
    "speaker",
}


@dataclass(slots=True)
class _Open:
    element: Element
    name: str  # in lower case
    paragraphs_before: int
    has_text: bool = False  # of its own, between its children
    has_reading: bool = False  # for TEI's `app`, of which only the first reading counts


class _Reader:
    """An element is inline if its name says so, or if it stands beside its parent's own text."""

    def __init__(self) -> None:
        self.prose = Prose()
        self.open = [_Open(Element("", {}, False), "", 0)]
        self._unread_depth = self._paragraphs = 0
        self._follows_element = False
        # An element that has just closed as its parent's first child. What follows tells its sort.
        self._undecided: Element | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        parent, name = self.open[-1], (tag := tag.rpartition(":")[2]).lower()
        if self._unread_depth or self._is_unread(name, parent):
            self._unread_depth += 1
            return
        parent.has_reading |= name in ("lem", "rdg")
        self._settle(is_inline=name in INLINE and name not in _BREAKS)
        if self._follows_element and (name in _WHOLE_WORDS or name.endswith("name")):
            self.prose.part_words()
        is_inline = (
            name in INLINE or name in _PART_WORDS or (parent.has_text and name not in _BLOCKS)
        )
        if not is_inline:
            self._end_paragraph()
        elif name in _BREAKS and attributes.get("break") == "no":
            self.prose.join_words()
        elif name in _PART_WORDS:
            self.prose.part_words()
        element = Element(tag, attributes, is_inline)
        self.open.append(_Open(element, name, self._paragraphs))
        self.prose.marks.append(Mark(self.prose.next_offset, element, True))

    def _is_unread(self, name: str, parent: _Open) -> bool:
        if name in _UNREAD_IN_HTML:
            return len(self.open) > 1 and self.open[1].name == "html"
        is_given_up = parent.name == "choice" and name in _GIVEN_UP
        return name in _UNREAD or is_given_up or (name == "rdg" and parent.has_reading)

    def end(self, _: str) -> None:
        if self._unread_depth:
            self._unread_depth -= 1
            return
        self._settle(is_inline=False)
        closed, self._follows_element = self.open.pop(), True
        self.prose.marks.append(Mark(self.prose.length, closed.element, False))
        if closed.element.is_inline:
            return
        if closed.name in _BLOCKS or closed.paragraphs_before < self._paragraphs:
            self._end_paragraph()
        else:
            self._undecided = closed.element

    def text(self, text: str) -> None:
        if self._unread_depth:
            return
        if not text.isspace():
            self._settle(is_inline=True)
            self.open[-1].has_text = True
        self._follows_element = False
        self.prose.add(text)

    def _settle(self, *, is_inline: bool) -> None:
        if (element := self._undecided) is not None:
            element.is_inline, self._undecided = is_inline, None
            if not is_inline:
                self._end_paragraph()

    def _end_paragraph(self) -> None:
        self._paragraphs += 1
        self.prose.end_paragraph()


def extract(pieces: Iterable[str], name: str) -> Iterator[Extracted]:
    reader, parser = _Reader(), expat.ParserCreate()

    def refuse(problem: str) -> None:
        raise error_at(name, parser.CurrentLineNumber, problem)

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(reader.open) > DEEPEST:
            refuse(f"elements are nested over {DEEPEST:,} deep.")
        reader.start(tag, attributes)

    def undeclared(entity: str, is_parameter: bool) -> None:
        if f"{entity};" in html5:
            reader.text(html5[f"{entity};"])
        elif not is_parameter:
            refuse(f"&{entity}; is not declared in this file, and no other file is read.")

    def external(*_: object) -> int:
        refuse("an entity stands for another file or an address, and those are never read.")
        return 0

    parser.buffer_text = True
    parser.UseForeignDTD(True)  # so that `&nbsp;` is skipped, and no error
    parser.StartElementHandler, parser.EndElementHandler = start, reader.end
    parser.CharacterDataHandler, parser.SkippedEntityHandler = reader.text, undeclared
    parser.ExternalEntityRefHandler = external
    has_begun = False
    for piece in chain(pieces, [""]):
        text = piece if has_begun else piece.lstrip()
        if not (has_begun := has_begun or bool(text)):
            continue
        try:
            parser.Parse(text, not piece)
        except expat.ExpatError as error:
            problem = f"this is not well-formed XML: {expat.ErrorString(error.code)}."
            raise error_at(name, error.lineno, f"{problem} -i html is more lenient.") from None
        yield reader.prose.take()
