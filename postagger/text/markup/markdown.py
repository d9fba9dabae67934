"""The text that a Markdown document shows. It is read whole, as a link may be defined anywhere."""

import re
from collections.abc import Iterable, Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from postagger.errors import PostaggerError
from postagger.text.markup import html
from postagger.text.markup.prose import Extracted

LONGEST_DOCUMENT = 50_000_000
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+) *\r?\n[\w-]+ *[:=].*\n(?:(?:[\w-]+ *[:=]|[ \t#\[]|- ).*\n|\r?\n)*?\1 *\r?\n"
)
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\](?::\s*)?")


def _inline_html(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    """A tag that is never closed, as in "use the <script> tag", must not swallow what follows."""
    tag = re.match(r"<(\w+)", written := tokens[at].content)
    if tag is None or tag[1].lower() in ("br", "img"):
        return written
    closer = f"</{tag[1]}".lower()
    later = (each.content.lower() for each in tokens[at : at + 1000] if each.type == "html_inline")
    return written if any(each.startswith(closer) for each in later) else ""


def extract(pieces: Iterable[str], name: str) -> Iterator[Extracted]:
    held, size = [], 0
    for piece in pieces:
        held.append(piece)
        if (size := size + len(piece)) > LONGEST_DOCUMENT:
            raise PostaggerError(
                f"{name} is over {LONGEST_DOCUMENT:,} characters of Markdown. Cut it into files."
            )
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _inline_html)
    text = _FOOTNOTE_MARK.sub("", _FRONT_MATTER.sub("", "".join(held)))
    yield from html.extract([parser.render(text)], name)
