"""From a scorer's scores to each column's own, whose best is the tag. A column's row picks one."""

from collections.abc import Mapping

import numpy as np

from postagger.columns import Column
from postagger.model.schema import Manifest

# Enough to lose to any tag that fits. It is finite, since a lexicon may allow nothing else.
_MISFIT_PENALTY = -1e4


class BestTag:
    """Takes the tag with the highest score."""

    def __init__(self, column: Column, manifest: Manifest) -> None:
        self._column = column.name
        self._names = np.array(manifest.tags[column.name], object)
        # The columns whose scores it reads.
        self.reads = [column.name]

    def scores(self, scored: Mapping[str, np.ndarray]) -> np.ndarray:
        """[words, tags]. It may change its own column of `scored` in place."""
        return scored[self._column]

    def names(self, numbers: np.ndarray) -> np.ndarray:
        return self._names.take(numbers)


class AgreeingTag(BestTag):
    """Takes the best of the tags that training saw with the word's tag in the column it follows.

    That keeps a noun from getting a verb's features, which validators refuse.
    """

    def __init__(self, column: Column, manifest: Manifest) -> None:
        super().__init__(column, manifest)
        allowed = manifest.agreement.get(column.name, [])
        self._leader = column.follows if allowed else None
        self.reads += [self._leader] if self._leader else []
        # [the leader's tags, own tags]
        self._penalties = np.full((len(allowed), len(self._names)), _MISFIT_PENALTY, np.float32)
        for row, numbers in zip(self._penalties, allowed, strict=True):
            row[numbers or slice(None)] = 0

    def scores(self, scored: Mapping[str, np.ndarray]) -> np.ndarray:
        own = scored[self._column]
        if self._leader is not None:
            leading = scored[self._leader].argmax(1)
            misfits = np.flatnonzero(self._penalties[leading, own.argmax(1)])
            own[misfits] += self._penalties[leading[misfits]]
        return own


DECODERS = {"best": BestTag, "agreeing": AgreeingTag}
