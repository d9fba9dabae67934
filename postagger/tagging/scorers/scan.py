"""Scoring with `biscan`: a gated scan in whole numbers, and a window network that reads it."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from postagger.batching import batched
from postagger.features.batch import Batch
from postagger.features.cache import FormCache
from postagger.features.hashing import KeyIndex, windows_of
from postagger.features.spelling import Spelling
from postagger.model.file import ModelFile
from postagger.model.schema import ScanStructure
from postagger.tagging.scorers import Reading
from postagger.tagging.scorers.embedding import FormEncoder
from postagger.tagging.scorers.runtime import ROWS_AT_ONCE, STATE_ZERO, in_parts, load_graph, padded

# A gate is a whole number of 256ths, and a state one from -127 to 127, so a step fits in 16 bits.
GATE_BITS = 8
_SHIFT = np.array(GATE_BITS, np.int16)


class _FormTables(NamedTuple):
    gates: np.ndarray  # [forms, 2 * size]: forward, then backward
    inputs: np.ndarray  # the same shape, in 256ths
    views: np.ndarray  # what each word in its window sees of it
    own: np.ndarray  # what it tells the last layer directly
    settled: np.ndarray  # its row among the fixed states, or their number if it has none


class ScanScorer:
    def __init__(self, model: ModelFile, columns: Sequence[str], consulted: Sequence[str]) -> None:
        self._structure = model.structure(ScanStructure)
        self._encoder, self._state = FormEncoder(model), load_graph(model, "state")
        self._settled = KeyIndex(model.array("settled_keys"))
        self._fixed_states = model.array("settled_states")
        self._graph = cache(partial(load_graph, model))
        self._cache = FormCache(self._encode)

    def _encode(self, forms: list[str]) -> _FormTables:
        spelling = Spelling(forms)
        gates, inputs, views, own = self._encoder.encode(spelling)
        return _FormTables(gates, inputs, views, own, self._settled.find(spelling.words[:, 0]))

    def read(self, batch: Batch) -> Reading:
        """A settled form is one case, wherever it stands. Every other word is a case of its own."""
        rows, tables = self._cache.rows(batch.forms), _FormTables(*self._cache.tables)
        fixed_rows = tables.settled.take(rows)
        is_settled = fixed_rows < len(self._fixed_states)
        settled_forms = is_settled.nonzero()[0]
        open_words = (~is_settled).take(batch.numbers).nonzero()[0]

        fixed = self._fixed_states.take(fixed_rows.take(settled_forms), axis=0)
        states = np.concatenate([fixed, self._states(batch, rows, tables, open_words)])
        case_of_word = (is_settled.cumsum() - 1).take(batch.numbers)
        case_of_word[open_words] = np.arange(len(fixed), len(states))
        form_of_case = np.concatenate([settled_forms, batch.numbers.take(open_words)])

        def score_of(column: str, cases: np.ndarray | None) -> np.ndarray:
            own = states if cases is None else states.take(cases, axis=0)
            return self._graph(f"head-{column}")(own)[0]

        return Reading(score_of, form_of_case, case_of_word, lasts=True)

    def _states(
        self, batch: Batch, rows: np.ndarray, tables: _FormTables, words: np.ndarray
    ) -> np.ndarray:
        """[words, width], for the words at these places. `rows` has each form's row in `tables`."""
        size, word_rows = self._structure.size, rows.take(batch.numbers)
        gates, inputs = tables.gates.reshape(-1, size), tables.inputs.reshape(-1, size)
        scanned, visits = scan(gates, inputs, word_rows, batch.lengths)
        views = padded(tables.views.take(rows, axis=0), STATE_ZERO)
        windows = windows_of(batch.numbers, batch.lengths, self._structure.reach)

        def run(some: np.ndarray) -> list[np.ndarray]:
            arriving = scanned.take(visits.take(some, axis=0), axis=0)
            seen = views.take(windows.take(some, axis=0), axis=0)
            return self._state(arriving, seen, tables.own.take(word_rows.take(some), axis=0))

        return in_parts(run, words)[0]


def scan(
    gates: np.ndarray, inputs: np.ndarray, rows: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The states that arrive at the words, in bytes, and each word's two rows among them.

    A word whose form has the row `r` finds its forward gates and inputs in the row `2 * r`, and
    its backward ones in the next. All sentences take each step together, in both directions and
    longest first. So the states of one step lie side by side, and those that end are the last.
    """
    ranks = (-lengths).argsort(kind="stable").argsort()
    running = 2 * (len(lengths) - np.bincount(lengths).cumsum()[:-1])  # [steps]
    # The states begin with a step of zeros, so those that arrive at a word lie one step earlier.
    edges = np.append([0, running[0]], running).cumsum()
    steps = np.empty((len(rows), 2), np.intp)
    steps[:, 0] = np.arange(len(rows)) - (lengths.cumsum() - lengths).repeat(lengths)
    steps[:, 1] = (lengths - 1).repeat(lengths) - steps[:, 0]
    seats = _both_directions(ranks).repeat(lengths, axis=0)
    sources = np.empty(edges[-1], np.intp)
    sources[edges[1:].take(steps) + seats] = _both_directions(rows)

    states = np.empty((edges[-1], gates.shape[1]), np.uint8)
    states[: running[0]] = state = np.zeros((running[0], gates.shape[1]), np.int16)
    for stretch in batched(
        map(range, edges[1:-1].tolist(), edges[2:].tolist(), strict=False), ROWS_AT_ONCE
    ):
        first, last = stretch[0].start, stretch[-1].stop
        leaving, given = (each.take(sources[first:last], axis=0) for each in (gates, inputs))
        for step in stretch:
            own, before = slice(step.start - first, step.stop - first), state[: len(step)]
            state = leaving[own]
            state *= before
            state += given[own]
            state >>= _SHIFT
        states[first:last] = leaving
    states += STATE_ZERO
    return states, edges.take(steps) + seats


def _both_directions(numbers: np.ndarray) -> np.ndarray:
    """`2 * n` and `2 * n + 1` for each, [numbers, 2]."""
    doubled = (2 * numbers).repeat(2)
    doubled[1::2] += 1
    return doubled.reshape(-1, 2)
