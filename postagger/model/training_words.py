"""How often training saw each word, and whether with several tags. Words are kept as hashes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from postagger.features.batch import Batch
from postagger.features.hashing import KeyIndex
from postagger.features.words import word_hashes
from postagger.model.members import Members, pack, unpack_array

_NAME = "training_words"


@dataclass(frozen=True)
class TrainingWords:
    keys: np.ndarray  # sorted hashes of plain forms
    counts: np.ndarray  # [keys]
    ambiguous: dict[str, np.ndarray]  # for each column, [keys] of booleans

    @classmethod
    def of(
        cls, counts: Mapping[str, int], ambiguous: Mapping[str, Collection[str]]
    ) -> TrainingWords:
        flags = {
            c: np.array([word in own for word in counts], bool) for c, own in ambiguous.items()
        }
        return _merged(_keys(list(counts)), np.array(list(counts.values())), flags)

    @classmethod
    def unpack(cls, members: Members, columns: Iterable[str]) -> TrainingWords:
        keys, counts = (unpack_array(members, f"{_NAME}.{part}") for part in ("keys", "counts"))
        return cls(
            keys, counts, {c: unpack_array(members, f"{_NAME}.several-{c}") for c in columns}
        )

    def pack(self) -> Members:
        arrays = {f"several-{column}": flags for column, flags in self.ambiguous.items()}
        arrays |= {"keys": self.keys, "counts": self.counts}
        return pack(**{f"{_NAME}.{name}": array for name, array in arrays.items()})

    def places(self, forms: Sequence[str]) -> np.ndarray:
        """Each form's place among the keys, or one past the last if training never saw it."""
        batch = Batch.of([forms])
        return KeyIndex(self.keys).find(_keys(batch.forms))[batch.numbers]

    def times_seen(self, forms: Sequence[str]) -> np.ndarray:
        return self.counts_at(self.places(forms))

    def counts_at(self, places: np.ndarray) -> np.ndarray:
        return np.pad(self.counts, (0, 1)).astype(np.intp)[places]

    def ambiguous_at(self, places: np.ndarray, column: str) -> np.ndarray:
        return np.append(self.ambiguous[column], False)[places]

    def without(self, forms: Sequence[str]) -> TrainingWords:
        kept = ~np.isin(self.keys, _keys(forms))
        flags = {column: own[kept] for column, own in self.ambiguous.items()}
        return TrainingWords(self.keys[kept], self.counts[kept], flags)

    def plus(self, earlier: TrainingWords) -> TrainingWords:
        """These words and an earlier model's, for the columns of these."""
        none = np.zeros(len(earlier.keys), bool)
        flags = {
            c: np.append(own, earlier.ambiguous.get(c, none)) for c, own in self.ambiguous.items()
        }
        return _merged(
            np.append(self.keys, earlier.keys), np.append(self.counts, earlier.counts), flags
        )


def _keys(forms: Sequence[str]) -> np.ndarray:
    return word_hashes(forms)[:, 0]


def _merged(keys: np.ndarray, counts: np.ndarray, flags: dict[str, np.ndarray]) -> TrainingWords:
    """Sort by key, and add up the entries that share one."""
    distinct, places = np.unique(keys, return_inverse=True)

    def totals(values: np.ndarray) -> np.ndarray:
        return np.bincount(places, values, len(distinct))

    several = {column: totals(own) > 0 for column, own in flags.items()}
    return TrainingWords(distinct, totals(counts).astype(np.uint32), several)
