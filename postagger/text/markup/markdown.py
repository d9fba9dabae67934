"""The text that a Markdown document shows. It is read whole, as a link may be defined anywhere."""

import re
from collections.abc import Iterable, Iterator

from markdown_it import MarkdownIt

from postagger.errors import PostaggerError
from postagger.text.markup import html
from postagger.text.markup.prose import Extracted

LONGEST_DOCUMENT = 50_000_000
_FRONT_MATTER = re.compile(r"(?s)\A(---|\+\+\+) *\r?\n\w[\w -]*[:=].*?\n\1 *\r?\n")


def extract(pieces: Iterable[str], name: str) -> Iterator[Extracted]:
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        if (size := size + len(piece)) > LONGEST_DOCUMENT:
            raise PostaggerError(
                f"{name} is over {LONGEST_DOCUMENT:,} characters of Markdown. Cut it into files."
            )
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    yield from html.extract([parser.render(_FRONT_MATTER.sub("", "".join(held)))], name)
