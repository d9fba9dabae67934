"""Bounding the memory that sentences hold on to while some of their columns are unread.

Such a sentence refers to the prediction for its whole batch, and through that to the model. That
is cheap if the caller keeps all of a batch's sentences, or none. Where the caller keeps just a
few, or lets go of the tagger, the kept sentences are completed, and so need neither.
"""

import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from weakref import ref

from postagger.sentence import Sentence
from postagger.tagging.prediction import Prediction

# A prediction stays only while at least this share of its sentences do.
_LEAST_KEPT = 0.25
# More than one, so that the checks outrun the batches that are added.
_CHECKS_FOR_EACH_BATCH = 2


class _Entry(NamedTuple):
    prediction: ref[Prediction]
    sentences: list[ref[Sentence]]

    def kept(self) -> list[Sentence]:
        found = map(ref.__call__, self.sentences)
        return [sentence for sentence in found if sentence is not None]


class Backlog:
    def __init__(self, lock: threading.Lock) -> None:
        """`lock` is the one that the predictions take."""
        self._lock = lock
        self._entries: deque[_Entry] = deque()
        # A caller's loop still holds a sentence of this one when it asks for the next batch.
        self._latest: _Entry | None = None

    def add(self, prediction: Prediction, sentences: Sequence[Sentence]) -> None:
        with suppress(IndexError):  # another thread took the last entry
            for _ in range(min(_CHECKS_FOR_EACH_BATCH, len(self._entries))):
                self._check(self._entries.popleft())
        earlier, self._latest = self._latest, _Entry(ref(prediction), list(map(ref, sentences)))
        if earlier is not None and earlier.prediction() is not None:
            self._entries.append(earlier)

    def _check(self, entry: _Entry) -> None:
        if (prediction := entry.prediction()) is None:
            return
        if len(kept := entry.kept()) >= _LEAST_KEPT * len(entry.sentences):
            prediction.forget_scores()
            self._entries.append(entry)
            return
        for sentence in kept:
            sentence.complete()

    def complete(self) -> None:
        # The cycle collector may call this in the very thread that has the lock.
        if self._latest is not None and not self._lock.locked():
            for entry in [*self._entries, self._latest]:
                for sentence in entry.kept():
                    sentence.complete()
