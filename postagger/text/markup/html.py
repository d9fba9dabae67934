"""The text that an HTML page shows."""

from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

from postagger.elements import BLOCKS
from postagger.text.markup.prose import Extracted, Prose

_UNREAD = frozenset(
    ("script", "style", "template", "noscript", "iframe", "svg", "math", "rt", "rp")
)


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.prose = Prose()
        # The element whose content is passed over, and how many of that name are open.
        self._unread, self._depth = "", 0
        self._in_pre = self._after_break = self._after_link = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if self._depth and not (self._unread in ("rt", "rp") and tag in ("rt", "rp")):
            self._depth += tag == self._unread
        elif tag in _UNREAD or (tag == "code" and self._in_pre):
            self._unread, self._depth = tag, 1
        elif tag in BLOCKS or (tag == "br" and self._after_break):
            self._in_pre = tag == "pre"
            self.prose.end_paragraph()
        elif tag in ("br", "img") or (tag == "a" and self._after_link):
            self._after_break = tag == "br"
            self.prose.part_words()

    def handle_endtag(self, tag: str) -> None:
        if self._depth:  # `rt` and `rp` need no end tags of their own
            self._depth -= tag == self._unread or (tag == "ruby" and self._unread in ("rt", "rp"))
        elif tag in BLOCKS:
            self._in_pre = False
            self.prose.end_paragraph()
        elif tag == "a":
            self._after_link = True

    def handle_data(self, data: str) -> None:
        if not self._depth:
            self._after_break &= data.isspace()
            self._after_link = False
            self.prose.add(data)


def extract(pieces: Iterable[str], name: str) -> Iterator[Extracted]:
    reader = _Reader()
    for piece in pieces:
        reader.feed(piece)
        yield reader.prose.take()
    reader.close()
    yield reader.prose.take()
