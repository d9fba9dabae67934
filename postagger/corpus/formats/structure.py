"""Lines of markup among the words of a corpus, such as `<s>` and `<text id="a">`."""

import re
from typing import NamedTuple

from postagger.elements import INLINE
from postagger.sentence import Heading

_LINE = re.compile(r" *<(?:[?!][^\t]*|(/?)([^\W\d][\w:.-]*+)([^<\t]*))>[ \t]*")
_ATTRIBUTE = r"""([\w:.-]++)=(?:"([^"]*)"|'([^']*)'|([^\s/]+))"""
_SENTENCES, _DOCUMENTS = {"s", "sent", "sentence"}, {"text", "doc", "document", "article", "file"}


def is_markup(line: str) -> bool:
    if "<" not in line or _LINE.fullmatch(line) is None:
        return False
    # A spreadsheet pads markup with tabs, but so it does a word such as `<br>` that has no tag.
    return "\t" not in line or "=" in line or _tag(line).name in {"", "p", *_SENTENCES, *_DOCUMENTS}


class _Tag(NamedTuple):
    name: str  # empty for a comment or an empty element
    opens: bool
    rest: str


def _tag(line: str) -> _Tag:
    found = _LINE.fullmatch(line)
    assert found is not None
    closes, name, rest = found.groups("")
    return _Tag("" if rest.endswith("/") else name.lower(), not closes, rest)


class Structure:
    """Follows those lines through a file."""

    def __init__(self) -> None:
        self.in_sentence = False
        self._heading: Heading | None = None
        self._documents = 0

    def parts_sentences(self, line: str) -> bool:
        """Nothing inside `<s>` does. Outside it, all but empty and inline elements do."""
        name = _tag(line).name
        if name in _SENTENCES or name in _DOCUMENTS:
            return True
        return bool(name) and not (self.in_sentence or name in INLINE)

    def follow(self, line: str) -> None:
        name, opens, rest = _tag(line)
        if name in _SENTENCES:
            self.in_sentence = opens
        elif name in _DOCUMENTS and opens:
            import html

            self._documents, self.in_sentence = self._documents + 1, False
            pairs = re.findall(_ATTRIBUTE, rest)
            fields = {key: html.unescape("".join(values)) for key, *values in pairs}
            self._heading = Heading(fields.pop("id", str(self._documents)), fields)

    def take_heading(self) -> Heading | None:
        """Of a document that has begun since the last call."""
        heading, self._heading = self._heading, None
        return heading
