"""Words to a transformer's pieces, in windows that fit it. Shared by training and tagging."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from tokenizers import Tokenizer

from postagger.forms import plain_form

# Pieces kept from each end of a word. A URL's middle says nothing of its tag.
_HEAD, _TAIL = 6, 2


class Window(NamedTuple):
    """The pieces of one encoder input, and where each word that it answers for starts and ends."""

    pieces: list[int]
    firsts: list[int]
    lasts: list[int]


class PieceEncoder:
    def __init__(self, tokenizer_json: str, longest: int) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # the word <s> is an ordinary word
        probe = self._tokenizer.encode("a")
        inner = [index for index, special in enumerate(probe.special_tokens_mask) if not special]
        self._before, self._after = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]
        self._stand_in = probe.ids[inner[0] : inner[0] + 1]
        self._room = longest - len(self._before) - len(self._after)
        self._pieces = lru_cache(maxsize=100_000)(self._split)

    def _split(self, form: str) -> list[int]:
        pieces: list[int] = self._tokenizer.encode(f" {form}", add_special_tokens=False).ids
        if len(pieces) > _HEAD + _TAIL:
            pieces = pieces[:_HEAD] + pieces[-_TAIL:]
        return pieces[: self._room // 2] or self._stand_in

    def windows(self, forms: Sequence[str]) -> Iterator[Window]:
        """Cover each word once. In a long sentence, each window has context on both sides."""
        words = [self._pieces(plain_form(form)) for form in forms]
        edges = [0, *accumulate(map(len, words))]
        pieces = [piece for word in words for piece in word]
        margin = 0 if edges[-1] <= self._room else self._room // 4
        first = 0
        while first < len(words):
            stop = first + 1
            while stop < len(words) and edges[stop + 1] - edges[first] <= self._room - 2 * margin:
                stop += 1
            left = max(0, edges[first] - margin)
            shift = len(self._before) - left
            yield Window(
                self._before + pieces[left : edges[stop] + margin] + self._after,
                [edge + shift for edge in edges[first:stop]],
                [edge + shift - 1 for edge in edges[first + 1 : stop + 1]],
            )
            first = stop
