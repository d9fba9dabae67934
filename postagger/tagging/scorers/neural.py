"""Scoring with an exported recurrent, convolutional or window network."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from postagger.features.cache import FormCache
from postagger.features.hashing import KeyIndex, neighbours
from postagger.features.words import Vocabulary, form_inputs
from postagger.model.file import ModelFile
from postagger.model.schema import NeuralStructure
from postagger.tagging.scorers.recurrence import STATE_ZERO, Schedule, run_layer
from postagger.tagging.scorers.runtime import Graph, load_graph

_WORDS_AT_ONCE = 512


class NeuralScorer:
    def __init__(self, model: ModelFile, columns: Sequence[str]) -> None:
        self._structure = structure = model.structure(NeuralStructure)
        self._vocabulary = Vocabulary(model.array("word_keys"), model.array("word_rows"))
        self._vectors, self._scales = model.array("word_vectors"), model.array("word_scales")
        self._affixes = KeyIndex(model.array("affixes"))
        self._form = load_graph(model, "form")
        self._layers = [load_graph(model, f"layer{n}") for n in range(structure.layers)]
        self._heads = {column: load_graph(model, f"head-{column}") for column in columns}
        if structure.review_below:
            self._review = load_graph(model, "review")
            self._revisers = {column: load_graph(model, f"revise-{column}") for column in columns}
        self._cache = FormCache(self._encode)

    def _encode(self, forms: list[str]) -> list[np.ndarray]:
        words, *spelling = form_inputs(
            forms, self._vocabulary, self._affixes, self._structure.characters
        )
        vectors = self._vectors.take(words, axis=0).astype(np.float32)
        vectors *= self._scales.take(words)[..., None]
        return self._form(vectors, *(each for each in spelling if each is not None))

    def scores(self, forms: Sequence[str], lengths: np.ndarray) -> dict[str, np.ndarray]:
        rows = self._cache.rows(forms)
        recurrent = self._structure.directions > 0
        states = self._recur(rows, lengths) if recurrent else self._convolve(rows, lengths)
        outputs = {column: _in_parts(head, states[:-1]) for column, head in self._heads.items()}
        scores = {column: output[0] for column, output in outputs.items()}
        if below := self._structure.review_below:
            doubts = {column: output[1] < below for column, output in outputs.items()}
            self._revise(scores, doubts, states, rows, lengths)
        return scores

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
        states = _padded(self._cache.tables[0].take(rows, axis=0), 0)
        for layer, reach in zip(self._layers, self._structure.reaches, strict=True):
            states = _padded(_in_parts(partial(layer, states), neighbours(lengths, reach))[0], 0)
        return states

    def _revise(
        self,
        scores: dict[str, np.ndarray],
        doubts: dict[str, np.ndarray],
        states: np.ndarray,
        rows: np.ndarray,
        lengths: np.ndarray,
    ) -> None:
        """Give doubtful words a second look. A column's result rests on its own doubts alone."""
        doubtful = np.flatnonzero(np.logical_or.reduce(list(doubts.values())))
        if len(doubtful):
            views = _padded(self._cache.tables[-1].take(rows, axis=0), STATE_ZERO)
            windows = neighbours(lengths, self._structure.review_reach, doubtful)
            reviewed = _in_parts(partial(self._review, states, views), windows)[0]
            for column, reviser in self._revisers.items():
                own = doubts[column][doubtful]
                scores[column][doubtful[own]] += reviser(reviewed[own])[0]


def _padded(states: np.ndarray, value: int) -> np.ndarray:
    return np.concatenate([states, np.full((1, states.shape[1]), value, states.dtype)])


def _in_parts(graph: Graph, rows: np.ndarray) -> list[np.ndarray]:
    """Run a graph on so few rows at a time that its work stays in the processor's cache."""
    firsts = graph(rows[:_WORDS_AT_ONCE])
    if len(rows) <= _WORDS_AT_ONCE:
        return firsts
    outputs = [np.empty((len(rows), *first.shape[1:]), first.dtype) for first in firsts]
    for at in range(0, len(rows), _WORDS_AT_ONCE):
        parts = graph(rows[at : at + _WORDS_AT_ONCE]) if at else firsts
        for output, part in zip(outputs, parts, strict=True):
            output[at : at + _WORDS_AT_ONCE] = part
    return outputs
