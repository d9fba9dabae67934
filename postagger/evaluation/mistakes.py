"""Each error of a tagger, with its place and its context."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from postagger.evaluation.scores import Outcome

_WORDS_OF_CONTEXT = 10


class Mistake(NamedTuple):
    file: str | None
    line: int | None
    column: str
    before: str
    form: str
    after: str
    gold: str
    predicted: str  # empty for a word that was split in another way
    confidence: float | None


def mistakes(outcome: Outcome) -> Iterator[Mistake]:
    stops = outcome.lengths.cumsum()
    wrong = np.flatnonzero(outcome.labelled & ~outcome.right)
    for at, owner in zip(wrong.tolist(), stops.searchsorted(wrong, "right").tolist(), strict=True):
        sentence = outcome.sentences[owner]
        forms, word = sentence.forms, at - int(stops[owner]) + len(sentence)
        yield Mistake(
            file=sentence.path,
            line=sentence.lines[word] if sentence.lines else None,
            column=outcome.column,
            before=" ".join(forms[max(0, word - _WORDS_OF_CONTEXT) : word]),
            form=forms[word],
            after=" ".join(forms[word + 1 : word + 1 + _WORDS_OF_CONTEXT]),
            gold=outcome.gold[at],
            predicted=outcome.predicted[at],
            confidence=None
            if outcome.confidence is None
            else round(float(outcome.confidence[at]), 4),
        )
