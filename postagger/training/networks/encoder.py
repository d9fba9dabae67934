"""What a network asks of its context layers, which take each word's own vector to its state."""

import numpy as np
from torch import Tensor, nn

from postagger.model.schema import NeuralStructure
from postagger.training.export.builder import GraphBuilder, Value, Weights
from postagger.training.networks.layers import Stored


class ContextEncoder(nn.Module):
    # The size of a word's state.
    width: int
    # What one unit of a state's bytes stands for when tagging, or None if states stay floats.
    state_step: float | None = None

    def forward(self, states: Tensor, lengths: np.ndarray) -> Tensor:
        """[words, form_size] to [words, width], for sentences of these lengths laid end to end."""
        raise NotImplementedError

    def stored(self) -> Stored:
        raise NotImplementedError

    def structure(self) -> NeuralStructure:
        """What the scorer must know to run the exported layers."""
        raise NotImplementedError

    def export_form(self, graph: GraphBuilder, form: str, step: float) -> Value:
        """Add to the form's graph all that can be worked out once for a form, and so be cached.

        Bytes of `step` span the values of the encoded `form`.
        """
        raise NotImplementedError

    def export_layer(self, weights: Weights, number: int) -> bytes:
        raise NotImplementedError
