"""Scoring with an exported transformer."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from postagger.batching import cut
from postagger.errors import missing_extra
from postagger.features.batch import Batch
from postagger.model.file import ModelFile
from postagger.model.schema import TransformerStructure
from postagger.model.vectors import WordRows
from postagger.tagging.scorers import Reading
from postagger.tagging.scorers.runtime import load_graph

_PIECES_AT_ONCE = 512


class TransformerScorer:
    def __init__(self, model: ModelFile, columns: Sequence[str], consulted: Sequence[str]) -> None:
        try:
            from postagger.tagging.scorers.pieces import PieceEncoder
        except ImportError:
            raise missing_extra("transformer", "A transformer model") from None
        structure = model.structure(TransformerStructure)
        self._size = structure.size
        self._pieces = PieceEncoder(model.members["tokenizer.json"].decode(), structure.longest)
        self._vectors = WordRows(model)
        self._encoder = load_graph(model, "encoder")
        self._heads = {c: load_graph(model, f"head-{c}") for c in {*columns, *consulted}}

    def read(self, batch: Batch) -> Reading:
        forms = [batch.forms[number] for number in batch.numbers.tolist()]
        # Only windows of one length share a batch: no padding, so no neighbour shows through.
        by_length = defaultdict(list)
        word = 0
        for sentence in cut(forms, batch.lengths.tolist()):
            for window in self._pieces.windows(sentence):
                by_length[len(window.pieces)].append((word, window))
                word += len(window.firsts)
        words = np.empty((len(forms), self._size), np.float32)
        for length, windows in by_length.items():
            step = max(1, _PIECES_AT_ONCE // length)
            for start in range(0, len(windows), step):
                group = windows[start : start + step]
                pieces = np.array([window.pieces for _, window in group])
                states = self._encoder(self._vectors.take(pieces))[0]
                for (word, window), state in zip(group, states, strict=True):
                    pooled = (state[window.firsts] + state[window.lasts]) / 2
                    words[word : word + len(pooled)] = pooled

        def score_of(column: str, some: np.ndarray | None) -> np.ndarray:
            return self._heads[column](words if some is None else words[some])[0]

        return Reading(score_of, batch.numbers)
