"""Tokens whose words are not simply their parts, such as `du` for `de le`."""

from collections.abc import Sequence
from typing import NamedTuple

from postagger.forms import fold_case
from postagger.text.characters import view_text

_BETWEEN_WORDS = "\t"


class Edit(NamedTuple):
    start: int
    stop: int
    text: str


class Expansion(NamedTuple):
    """The edits that turn a token into its words. They do not spell out a rare token."""

    edits: Sequence[Edit]
    usual: bool  # the corpus expands this token more often than not

    @classmethod
    def of(cls, token: str, words: Sequence[str], usual: bool) -> Expansion:
        from difflib import SequenceMatcher

        joined = _BETWEEN_WORDS.join(words)
        edits = [
            Edit(start, stop, joined[first:last])
            for change, start, stop, first, last in SequenceMatcher(a=token, b=joined).get_opcodes()
            if change != "equal"
        ]
        return cls(edits, usual)

    def words(self, token: str) -> list[str]:
        """The token's words, in the token's case."""
        joined = fold_case(view_text(token))
        for start, stop, text in reversed(self.edits):
            joined = joined[:start] + text + joined[stop:]
        first, *rest = (joined.upper() if token.isupper() else joined).split(_BETWEEN_WORDS)
        return [first.capitalize() if token[0].isupper() and not token.isupper() else first, *rest]
