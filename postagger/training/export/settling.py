"""Finding the forms whose tags never depend on their context, such as `the` and `,`.

Each gets one fixed state, so tagging runs no window network for it and scores it once in a batch.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array

from postagger.features.batch import Batch
from postagger.features.hashing import joined
from postagger.features.words import word_hashes
from postagger.forms import plain_forms
from postagger.identifiers import looks_like_identifier
from postagger.model.members import Members, pack
from postagger.training.export.builder import Scale

# A form must have been seen this often for each time that it had other tags, and for one time
# more. That is strict enough to keep the noun `can` and the `I` of `World War I`.
_SEEN_FOR_EACH_EXCEPTION = 1000


class Observed(NamedTuple):
    """What a network made of some sentences."""

    batch: Batch
    states: np.ndarray  # [words, width]
    tags: list[np.ndarray]  # for each column, [words]


def settled_forms(observed: Iterable[Observed], width: int, scale: Scale) -> Members:
    """The sorted hashes of the settled forms, and the mean state of each in bytes."""
    tallies: dict[str, Counter[int]] = defaultdict(Counter)
    sums: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(width))
    for batch, states, tags in observed:
        forms, words = plain_forms(batch.forms), np.arange(len(states))
        pairs = Counter(zip(batch.numbers.tolist(), joined(*tags).tolist(), strict=True))
        for (number, combination), count in pairs.items():
            tallies[forms[number]][combination] += count
        totals = coo_array((np.ones(len(words), np.float32), (batch.numbers, words))) @ states
        for form, total in zip(forms, totals, strict=True):
            sums[form] += total

    def is_settled(form: str) -> bool:
        seen, usual = tallies[form].total(), max(tallies[form].values())
        enough = seen >= _SEEN_FOR_EACH_EXCEPTION * (seen - usual + 1)
        return enough and not looks_like_identifier(form)

    settled = list(filter(is_settled, tallies))
    means = np.reshape([sums[form] / tallies[form].total() for form in settled], (-1, width))
    keys, rounded = word_hashes(settled)[:, 0], np.rint(means / scale.step + scale.zero)
    order = keys.argsort()
    return pack(settled_keys=keys[order], settled_states=rounded[order].astype(np.uint8))
