"""Yes-or-no decisions that start from a rule and are corrected by what a corpus taught."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import KeySet, Templates, buckets

WEIGHT_BITS = 20
_SURE = np.int32(1 << 24)
_ASKED_AT_ONCE = 2048


class Questions(NamedTuple):
    """One decision at each of many places. Most are settled by a cheap key, without features."""

    rule: np.ndarray
    always_asked: np.ndarray
    keys: np.ndarray
    attributes: Sequence[str]
    # From some places and a reach to their attributes, [places, 2 * reach + 1, attributes].
    windows: Callable[[np.ndarray, int], np.ndarray]

    def features(self, templates: Templates, places: np.ndarray) -> np.ndarray:
        return buckets(templates.hash(self.windows(places, templates.reach)), WEIGHT_BITS)


def _empty(dtype: type) -> Callable[[], np.ndarray]:
    return lambda: np.zeros(0, dtype)


@dataclass
class Classifier:
    """With no templates, it answers by the rule alone. Integer weights keep sums exact."""

    templates: list[str] = field(default_factory=list)
    rule_weight: int = 1
    open_keys: np.ndarray = field(default_factory=_empty(np.uint64))
    features: np.ndarray = field(default_factory=_empty(np.int32))
    weights: np.ndarray = field(default_factory=_empty(np.int16))

    def __post_init__(self) -> None:
        self._parsed: Templates | None = None
        self._open = KeySet(self.open_keys)

    @cached_property
    def _table(self) -> np.ndarray:
        table = np.zeros(1 << WEIGHT_BITS, np.int16)
        table[self.features] = self.weights
        return table

    def asked(self, questions: Questions) -> np.ndarray:
        return np.flatnonzero(questions.always_asked | self._open.has(questions.keys))

    def margins(self, questions: Questions) -> np.ndarray:
        """Above zero for a yes, and the further from zero the surer. Unasked, the rule is sure."""
        margins = np.where(questions.rule, _SURE, -_SURE)
        if self.templates:
            self._parsed = self._parsed or Templates(self.templates, questions.attributes)
            asked = self.asked(questions)
            for start in range(0, len(asked), _ASKED_AT_ONCE):
                places = asked[start : start + _ASKED_AT_ONCE]
                sums = self._table.take(questions.features(self._parsed, places)).sum(1)
                margins[places] = sums + np.where(questions.rule[places], 1, -1) * self.rule_weight
        return margins

    def answer(self, questions: Questions) -> np.ndarray:
        return self.margins(questions) > 0 if self.templates else questions.rule.copy()
