"""Work done once for each distinct string, in bounded memory."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, islice

import numpy as np

_MOST_BYTES = 64 << 20
_MOST_STRINGS = 80_000
_MOST_CHARACTERS = 700_000
_ENCODED_AT_ONCE = 1024
_FEW_ROWS = 4096


class Tables:
    """Arrays that grow together, a row at a time."""

    def __init__(self) -> None:
        self.arrays: list[np.ndarray] = []
        self.size = 0

    def clear(self) -> None:
        self.size = 0

    def append(self, parts: Sequence[np.ndarray], reserve: int = 0) -> None:
        stop = self.size + len(parts[0])
        if not self.arrays or stop > len(self.arrays[0]):
            # The first rows get small arrays, so that a short text claims little memory.
            room = max(2 * stop, reserve if stop > _FEW_ROWS else 512)
            grown = [np.empty((room, *part.shape[1:]), part.dtype) for part in parts]
            for new, old in zip(grown, self.arrays, strict=False):
                new[: self.size] = old[: self.size]
            self.arrays = grown
        for array, part in zip(self.arrays, parts, strict=True):
            array[self.size : stop] = part
        self.size = stop


class FormCache:
    """Gives each string a row in `tables`, which `encode` fills. When full it starts afresh."""

    def __init__(
        self,
        encode: Callable[[list[str]], Sequence[np.ndarray]],
        on_clear: Callable[[], None] = lambda: None,
        *,
        scale: int = 1,
    ) -> None:
        """`scale` multiplies how many strings it holds, and how many it encodes at once."""
        self._encode, self._on_clear, self._scale = encode, on_clear, scale
        self._tables = Tables()
        self._capacity = scale * _MOST_STRINGS
        self._clear()

    @property
    def tables(self) -> list[np.ndarray]:
        return self._tables.arrays

    def _clear(self) -> None:
        self._index: dict[str, int] = defaultdict(count().__next__)
        self._tables.clear()
        self._characters = 0
        self._on_clear()

    def rows(self, forms: Sequence[str], *, keep: bool = False) -> np.ndarray:
        """The rows hold until the next call, or through it if that says to `keep` them."""
        interrupted = len(self._index) != self._tables.size
        if interrupted or (self._characters > self._scale * _MOST_CHARACTERS and not keep):
            self._clear()
        rows = np.fromiter(map(self._index.__getitem__, forms), np.intp, len(forms))
        if len(self._index) > self._capacity and self._tables.size and not keep:
            self._clear()
            return self.rows(forms)
        new = list(islice(reversed(self._index), len(self._index) - self._tables.size))[::-1]
        self._characters += sum(map(len, new))
        step = self._scale * _ENCODED_AT_ONCE
        for start in range(0, len(new), step):
            parts = self._encode(new[start : start + step])
            row_bytes = sum(part[:1].nbytes for part in parts)
            self._capacity = min(self._scale * _MOST_STRINGS, _MOST_BYTES // row_bytes)
            self._tables.append(parts, max(self._capacity, len(self._index)))
        return rows
