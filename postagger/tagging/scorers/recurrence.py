"""Driving a one-step recurrent graph over many sentences at once."""

import numpy as np

from postagger.tagging.scorers.runtime import STATE_ZERO, Graph

# Enough sentences to hide the cost of a call, and few enough to stay in the processor's cache.
_SENTENCES_AT_ONCE = 192


class Schedule:
    """The order in which words are visited: sentences side by side, longest first, no padding."""

    def __init__(self, lengths: np.ndarray, directions: int) -> None:
        self.directions = directions
        stops = lengths.cumsum()
        order = np.argsort(-lengths, kind="stable")
        # For each group of sentences, how many are still running at each step.
        self.groups: list[list[int]] = []
        visits = []
        for first in range(0, len(order), _SENTENCES_AT_ONCE):
            group = order[first : first + _SENTENCES_AT_ONCE]
            sizes, ends = lengths[group], stops[group]
            steps = np.arange(sizes[0])[:, None]
            places = np.stack([ends - sizes + steps, ends - 1 - steps][:directions], axis=1)
            slots = places * directions + np.arange(directions)[:, None]
            running = steps < sizes  # [steps, sentences]
            self.groups.append(running.sum(1).tolist())
            visits.append(slots[running[:, None].repeat(directions, axis=1)])
        # A slot is a word's place times the number of directions, plus the direction.
        self.slots = np.concatenate(visits)


def run_layer(
    step: Graph, schedule: Schedule, table: np.ndarray, rows: np.ndarray, size: int, has_cell: bool
) -> np.ndarray:
    """The states of every word, [words + 1, directions * size], with a padding row last.

    `rows` gives, for each slot, the row of `table` that holds its input.
    """
    directions, sources = schedule.directions, rows.take(schedule.slots)
    produced: list[np.ndarray] = []
    at = 0
    for counts in schedule.groups:
        memory = [np.full((directions, counts[0], size), STATE_ZERO, np.uint8)]
        if has_cell:
            memory.append(np.zeros(memory[0].shape, np.float32))
        for count in counts:
            if count < memory[0].shape[1]:
                memory = [each[:, :count] for each in memory]
            inputs = sources[at : at + directions * count].reshape(directions, count)
            memory = step(table, inputs, *memory)
            produced.append(memory[0])
            at += directions * count
    produced.append(np.full(size, STATE_ZERO, np.uint8))
    visited = np.full(at + directions, at)
    visited[schedule.slots] = np.arange(at)
    states = np.concatenate(produced, axis=None).reshape(-1, size).take(visited, axis=0)
    return states.reshape(-1, directions * size)
