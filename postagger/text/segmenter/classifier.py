"""Yes-or-no decisions that start from a rule and are corrected by what a corpus taught."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import KeySet, Templates, buckets

WEIGHT_BITS = 20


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

    def answer(self, questions: Questions) -> np.ndarray:
        answers = questions.rule.copy()
        if self.templates:
            self._parsed = self._parsed or Templates(self.templates, questions.attributes)
            asked = self.asked(questions)
            for start in range(0, len(asked), 2048):
                places = asked[start : start + 2048]
                sums = self._table.take(questions.features(self._parsed, places)).sum(1)
                answers[places] = sums > np.where(answers[places], -1, 1) * self.rule_weight
        return answers
