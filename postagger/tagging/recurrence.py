"""Driving a one-step recurrent graph over many sentences at once."""

from collections.abc import Sequence

import numpy as np

from postagger.tagging.graphs import Graph

# A state in [-1, 1] travels as the byte `round(127 * state) + 128`.
STATE_SCALE, STATE_ZERO = 1 / 127, 128
# Enough sentences to hide the cost of a call, and few enough to stay in the processor's cache.
_SENTENCES_AT_ONCE = 128


class Schedule:
    """The order in which words are visited: sentences side by side, longest first, no padding."""

    def __init__(self, lengths: np.ndarray, directions: int) -> None:
        stops = lengths.cumsum()
        order = np.argsort(-lengths, kind="stable")
        visits: list[list[np.ndarray]] = [[] for _ in range(directions)]
        # For each group of sentences, how many are still running at each step.
        self.groups: list[list[int]] = []
        for first in range(0, len(order), _SENTENCES_AT_ONCE):
            group = order[first : first + _SENTENCES_AT_ONCE]
            sizes, ends = lengths[group], stops[group]
            steps = np.arange(sizes[0])[:, None]
            running = steps < sizes  # [steps, sentences]
            self.groups.append(running.sum(1).tolist())
            for visit, places in zip(
                visits, (ends - sizes + steps, ends - 1 - steps), strict=False
            ):
                visit.append(places[running])
        self.visits = [np.concatenate(visit) for visit in visits]


def run_layer(
    step: Graph,
    schedule: Schedule,
    tables: Sequence[np.ndarray],
    rows: np.ndarray | None,
    size: int,
    has_cell: bool,
) -> np.ndarray:
    """The states of every word, [words + 1, directions * size], with a padding row last.

    A word's input is its row in its direction's table; `rows` of None means its own place.
    """
    directions, words = len(schedule.visits), len(schedule.visits[0])
    sources = [visit if rows is None else rows.take(visit) for visit in schedule.visits]
    produced: list[list[np.ndarray]] = []
    at = 0
    for counts in schedule.groups:
        memory = [np.full((counts[0], size), STATE_ZERO, np.uint8)] * directions
        if has_cell:
            memory += [np.zeros((counts[0], size), np.float32)] * directions
        for count in counts:
            if count < len(memory[0]):
                memory = [each[:count] for each in memory]
            memory = step(*tables, *[source[at : at + count] for source in sources], *memory)
            produced.append(memory[:directions])
            at += count
    states = np.empty((words + 1, directions, size), np.uint8)
    states[-1] = STATE_ZERO
    for direction, outputs in enumerate(zip(*produced, strict=True)):
        states[schedule.visits[direction], direction] = np.concatenate(outputs)
    return states.reshape(words + 1, -1)
