"""Running a model's ONNX graphs."""

import os
from collections.abc import Callable

import numpy as np
import onnxruntime

from postagger.model.file import ModelFile

Graph = Callable[..., list[np.ndarray]]

onnxruntime.disable_telemetry_events()  # for Windows, and where it was imported before us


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
