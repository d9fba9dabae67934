"""Tag counts for a word at several levels, from its shape through its endings to its very form."""

from collections.abc import Sequence

import numpy as np

from postagger.features.batch import Batch
from postagger.features.hashing import KeyIndex, Templates
from postagger.features.spelling import Spelling
from postagger.training.examples import Example

# Affixes and shapes are there for unseen words, which behave like rare ones.
_RARE = 10


class Levels:
    def __init__(
        self, examples: Sequence[Example], templates: Templates, for_unseen: slice, most: int
    ) -> None:
        """The levels `for_unseen` count rare words alone. The `most` used features are kept."""
        self.batch = batch = Batch.of([each.forms for each in examples])
        hashes = templates.hash(Spelling(batch.forms).attributes())
        keys, uses = np.unique(hashes[batch.numbers], return_counts=True)
        self.keys = np.sort(keys[np.argsort(-uses, kind="stable")[:most]])
        # [words, levels]: the place of each feature among the keys, and whether the word counts.
        self.features = KeyIndex(self.keys).find(hashes)[batch.numbers]
        self._counted = self.features < len(self.keys)
        self._counted[np.bincount(batch.numbers)[batch.numbers] > _RARE, for_unseen] = False

    def votes(self, labels: np.ndarray) -> np.ndarray:
        """[words, levels]: whether the word's tag is counted there."""
        return self._counted & (labels >= 0)[:, None]

    def counts(self, labels: np.ndarray, tags: int) -> np.ndarray:
        """[keys + 1, tags]. The last row, of zeros, is for a feature that was not kept."""
        counts = np.zeros((len(self.keys) + 1, tags), np.int32)
        np.add.at(counts, (self.features, labels[:, None]), self.votes(labels))
        return counts
