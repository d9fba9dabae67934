"""Running a model's ONNX graphs."""

import os
from collections.abc import Callable

import numpy as np
import onnxruntime

from postagger.model.file import ModelFile

Graph = Callable[..., list[np.ndarray]]

# A state in [-1, 1] travels as the byte `round(127 * state) + 128`.
STATE_SCALE, STATE_ZERO = 1 / 127, 128
# So few rows that a graph's work on them stays in the processor's cache.
ROWS_AT_ONCE = 512

onnxruntime.disable_telemetry_events()  # for Windows, and where it was imported before us
# glibc gives large blocks back to the system, and then faults their pages in again for each batch,
# unless it has once seen a block of this size freed.
np.empty(30 << 20, np.uint8)


def load_graph(model: ModelFile, name: str) -> Graph:
    """A function from the graph's inputs, in order, to its outputs."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # it would keep a plan for every batch size
    # ONNX can keep weights in other files. No file lies under this "folder", so none is read.
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", os.devnull
    )
    with model.reading():
        session = onnxruntime.InferenceSession(
            model.members[f"{name}.onnx"], options, ["CPUExecutionProvider"], enable_fallback=False
        )
    inputs = [each.name for each in session.get_inputs()]
    outputs = [each.name for each in session.get_outputs()]

    def run(*values: np.ndarray) -> list[np.ndarray]:
        results: list[np.ndarray] = session.run(outputs, dict(zip(inputs, values, strict=False)))
        return results

    return run


def in_parts(graph: Graph, rows: np.ndarray) -> list[np.ndarray]:
    """Run a graph on ROWS_AT_ONCE at a time."""
    firsts = graph(rows[:ROWS_AT_ONCE])
    if len(rows) <= ROWS_AT_ONCE:
        return firsts
    outputs = [np.empty((len(rows), *first.shape[1:]), first.dtype) for first in firsts]
    for at in range(0, len(rows), ROWS_AT_ONCE):
        parts = graph(rows[at : at + ROWS_AT_ONCE]) if at else firsts
        for output, part in zip(outputs, parts, strict=True):
            output[at : at + ROWS_AT_ONCE] = part
    return outputs


def padded(table: np.ndarray, value: int) -> np.ndarray:
    """With one more row, for the place -1 that lies beyond a sentence."""
    return np.concatenate([table, np.full((1, table.shape[1]), value, table.dtype)])
