"""Scoring with an exported recurrent, convolutional or window network."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from postagger.features.batch import Batch
from postagger.features.cache import FormCache, Tables
from postagger.features.hashing import neighbours
from postagger.features.spelling import Spelling
from postagger.model.file import ModelFile
from postagger.model.schema import NeuralStructure
from postagger.tagging.scorers import Reading
from postagger.tagging.scorers.embedding import FormEncoder
from postagger.tagging.scorers.recurrence import Schedule, run_layer
from postagger.tagging.scorers.runtime import STATE_ZERO, Graph, in_parts, load_graph, padded


class NeuralScorer:
    def __init__(self, model: ModelFile, columns: Sequence[str], consulted: Sequence[str]) -> None:
        self._structure = structure = model.structure(NeuralStructure)
        self._layers = [load_graph(model, f"layer{n}") for n in range(structure.layers)]
        # A short text may leave no word in doubt, so the other graphs are loaded on first use.
        self._graph = cache(partial(load_graph, model))
        encoder = FormEncoder(model)
        self._cache = FormCache(lambda forms: encoder.encode(Spelling(forms)))

    def read(self, batch: Batch) -> Reading:
        structure, lengths = self._structure, batch.lengths
        rows = self._cache.rows(batch.forms).take(batch.numbers)
        recurrent = structure.directions > 0
        states = self._recur(rows, lengths) if recurrent else self._convolve(rows, lengths)
        if structure.review_below:
            views = padded(self._cache.tables[-1].take(rows, axis=0), STATE_ZERO)
            reviews = _Reviews(
                partial(self._review, states, views), lengths, structure.review_reach
            )

        def score_of(column: str, words: np.ndarray | None) -> np.ndarray:
            own = states[:-1] if words is None else states.take(words, axis=0)
            scores, *sureness = in_parts(self._graph(f"head-{column}"), own)
            # Doubtful words get a second look. A column's result rests on its own doubts alone.
            if sureness and len(doubtful := np.flatnonzero(sureness[0] < structure.review_below)):
                reviewed = reviews.of(doubtful if words is None else words[doubtful])
                scores[doubtful] += self._graph(f"revise-{column}")(reviewed)[0]
            return scores

        return Reading(score_of, batch.numbers)

    def _review(self, *inputs: np.ndarray) -> list[np.ndarray]:
        return self._graph("review")(*inputs)

    def _recur(self, rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        directions, size = self._structure.directions, self._structure.size
        has_cell = self._structure.cell == "lstm"
        schedule = Schedule(lengths, directions)
        table = self._cache.tables[0]  # [forms, directions, gates]
        table = table.reshape(-1, table.shape[2])
        inputs = np.column_stack([rows * directions + side for side in range(directions)]).ravel()
        for layer in self._layers:
            table = run_layer(layer, schedule, table, inputs, size, has_cell)
            inputs = np.arange(len(rows)).repeat(directions)
        return table

    def _convolve(self, rows: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        forms = self._cache.tables[0].take(rows, axis=0)
        states = padded(forms, STATE_ZERO if forms.dtype == np.uint8 else 0)
        for layer, reach in zip(self._layers, self._structure.reaches, strict=True):
            states = padded(in_parts(partial(layer, states), neighbours(lengths, reach))[0], 0)
        return states


class _Reviews:
    """The review layer's output, worked out once for each word that any column doubts."""

    def __init__(self, review: Graph, lengths: np.ndarray, reach: int) -> None:
        self._review, self._lengths, self._reach = review, lengths, reach
        self._row_of = np.full(lengths.sum(), -1)
        self._outputs = Tables()

    def of(self, words: np.ndarray) -> np.ndarray:
        if len(new := words[self._row_of[words] < 0]):
            self._row_of[new] = self._outputs.size + np.arange(len(new))
            windows = neighbours(self._lengths, self._reach, new)
            self._outputs.append(in_parts(self._review, windows))
        return self._outputs.arrays[0].take(self._row_of[words], axis=0)
