"""64-bit hashes of many substrings at once, and of combinations of them."""

import hashlib
import math
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

_BASE = 0x9E3779B97F4A7C15
_INVERSE = pow(_BASE, -1, 1 << 64)
# As arrays, since numpy would convert a plain number again on each use.
_SPREAD, _ONE, _HALF = (np.array(each, np.uint64) for each in (0xD6E8FEB86659FD93, 1, 32))
_FEW_HASHES = 500
_LONG_TEXT = 1 << 17  # its powers are too large to keep


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def scramble(values: np.ndarray) -> np.ndarray:
    mixed: np.ndarray = values.astype(np.uint64, copy=False) + _ONE
    mixed *= _SPREAD
    mixed ^= mixed >> _HALF
    return mixed


def joined(*columns: np.ndarray) -> np.ndarray:
    """One hash for each row of these columns of numbers, in which their order counts."""
    hashes = scramble(columns[0])
    for column in columns[1:]:
        hashes = scramble(hashes + column.astype(np.uint64, copy=False))
    return hashes


def without_repeats(ordered: np.ndarray) -> np.ndarray:
    """Of sorted numbers. `np.unique` is slower, and imports a large module at first."""
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def buckets(hashes: np.ndarray, bits: int) -> np.ndarray:
    return (hashes >> np.uint64(64 - bits)).view(np.int64)


class KeyIndex:
    """Finds hashes among sorted keys."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = keys
        self._bits = min(22, len(keys).bit_length() + 2)

    @cached_property
    def _bucket_starts(self) -> np.ndarray:
        sizes = np.bincount(buckets(self.keys, self._bits) + 1, minlength=1 << self._bits)
        return sizes.cumsum(dtype=np.int32)

    def find(self, hashes: np.ndarray) -> np.ndarray:
        """Each hash's place, or `len(keys)` if it is not there."""
        keys = self.keys
        if not len(keys):
            return np.zeros(hashes.shape, np.intp)
        if hashes.size < _FEW_HASHES:
            places = keys.searchsorted(hashes)
        else:  # a bisection waits on memory at every step, and most keys come first in a bucket
            places = self._bucket_starts.take(buckets(hashes, self._bits)).astype(np.intp)
            further = keys.take(places, mode="clip") < hashes
            places[further] = keys.searchsorted(hashes[further])
        places[keys.take(places, mode="clip") != hashes] = len(keys)
        return places


class HashTable:
    """Sorted hashes with a row of numbers each. One more row, of zeros, serves all other hashes."""

    def __init__(self, keys: np.ndarray, rows: np.ndarray) -> None:
        self.keys, self.rows, self._index = keys, rows, KeyIndex(keys)

    @classmethod
    def of(cls, keys: np.ndarray, rows: np.ndarray) -> HashTable:
        order = keys.argsort(kind="stable")
        return cls(keys[order], np.pad(rows[order], ((0, 1), (0, 0))))

    def get(self, hashes: np.ndarray) -> np.ndarray:
        return self.rows.take(self._index.find(hashes), axis=0).astype(np.intp)

    def get_all(self, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where keys repeat: every row of every hash, and the place of each one's hash."""
        firsts = self._index.find(hashes)
        which = np.flatnonzero(firsts < len(self.keys))
        stops = self.keys.searchsorted(hashes[which], "right")
        counts = stops - firsts[which]
        places = np.arange(counts.sum()) + (stops - counts.cumsum()).repeat(counts)
        return which.repeat(counts), self.rows[places].astype(np.intp)


@cache
def _powers(bits: int) -> tuple[np.ndarray, np.ndarray]:
    """The first `2 ** bits` powers of the base, and their inverses."""
    powers, inverses = (np.full(1 << bits, each, np.uint64).cumprod() for each in (_BASE, _INVERSE))
    return powers, inverses


class HashedText:
    """Running sums of a polynomial hash, from which any substring's hash is one subtraction."""

    def __init__(self, codes: np.ndarray) -> None:
        count = len(codes)
        make_powers = _powers if count < _LONG_TEXT else _powers.__wrapped__
        powers, self._inverses = make_powers(max(10, count.bit_length()))
        self._sums = np.zeros(count + 1, np.uint64)
        np.add.accumulate(powers[:count] * codes, out=self._sums[1:])

    def spans(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        hashes = self._sums.take(stops) - self._sums.take(starts)
        return scramble(hashes * self._inverses.take(starts))


class HashedStrings:
    """Strings laid end to end, each closed by a line end, so that any part of one can be hashed."""

    def __init__(self, strings: Sequence[str]) -> None:
        self.codes = code_points("\n".join([*strings, ""]))
        self.stops = np.flatnonzero(self.codes == ord("\n"))
        if len(self.stops) != len(strings):  # some hold a line end of their own
            self.stops = np.cumsum([len(each) + 1 for each in strings]) - 1
        self.lengths = np.diff(self.stops, prepend=-1) - 1
        self.starts = self.stops - self.lengths
        self.spans = HashedText(self.codes).spans
        self.whole = self.spans(self.starts, self.stops)

    def endings(self, sizes: Sequence[int]) -> np.ndarray:
        """The hash of each string's last so many characters: [strings, sizes]."""
        stops = self.stops[:, None]
        return self.spans(np.maximum(stops - sizes, self.starts[:, None]), stops)


class KeySet:
    """A set of hashes that answers for an array at once, with a false yes now and then."""

    def __init__(self, keys: np.ndarray) -> None:
        self._bits = min(23, len(keys).bit_length() + 10)
        self._table = np.zeros(1 << self._bits, bool)
        self._table[buckets(keys, self._bits)] = True
        self._table[0] = False  # so that callers can switch a key off by making it zero

    def has(self, hashes: np.ndarray) -> np.ndarray:
        return self._table.take(buckets(hashes, self._bits))


class Templates:
    """Features written as in `word@-1 suffix2@0`: attributes of the items at some offsets."""

    def __init__(self, templates: Sequence[str], attributes: Sequence[str]) -> None:
        self.names = list(templates)
        parsed = [[part.partition("@") for part in name.split()] for name in templates]
        self.offsets = [{int(offset or 0) for _, _, offset in parts} for parts in parsed]
        self.reach = max((abs(offset) for each in self.offsets for offset in each), default=0)
        shape = (max(map(len, parsed), default=1), len(parsed))
        self._places, self._factors = np.zeros(shape, np.intp), np.zeros(shape, np.uint64)
        for index, parts in enumerate(parsed):
            for slot, (attribute, _, offset) in enumerate(parts):
                row = int(offset or 0) + self.reach
                self._places[slot, index] = row * len(attributes) + attributes.index(attribute)
                seed = hashlib.sha256(f"{slot} {self.names[index]}".encode()).digest()
                self._factors[slot, index] = int.from_bytes(seed[:8], "little") | 1

    def hash(self, windows: np.ndarray) -> np.ndarray:
        """[items, 2 * reach + 1, attributes] to [items, templates]."""
        flat = windows.reshape(len(windows), math.prod(windows.shape[1:]))
        hashes: np.ndarray = flat.take(self._places[0], axis=1) * self._factors[0]
        for places, factors in zip(self._places[1:], self._factors[1:], strict=True):
            hashes += flat.take(places, axis=1) * factors
        return hashes


def windows_of(values: np.ndarray, lengths: np.ndarray, reach: int) -> np.ndarray:
    """The values around each item, [items, 2 * reach + 1], in sequences laid end to end.

    A place beyond an item's own sequence has -1, so callers keep a padding row last.
    """
    starts = np.arange(len(values)) + (reach * np.arange(len(lengths))).repeat(lengths)
    spaced = np.full(len(values) + reach * (len(lengths) + 1), -1)
    spaced[reach:][starts] = values
    windows = np.empty((len(values), 2 * reach + 1), np.intp)
    for place in range(2 * reach + 1):
        windows[:, place] = spaced[place:].take(starts)
    return windows


def neighbours(lengths: np.ndarray, reach: int, chosen: np.ndarray | None = None) -> np.ndarray:
    """Like `windows_of`, for the items' own places, and around the `chosen` ones alone."""
    if chosen is None:
        return windows_of(np.arange(lengths.sum()), lengths, reach)
    stops = lengths.cumsum()
    owners = stops.searchsorted(chosen, "right")
    places: np.ndarray = chosen[:, None] + np.arange(-reach, reach + 1)
    places[(places < (stops - lengths)[owners, None]) | (places >= stops[owners, None])] = -1
    return places
