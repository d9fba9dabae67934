"""What a network asks of its context layers, which take each word's own vector to its state."""

import numpy as np
from torch import Tensor, nn

from postagger.model.members import Members
from postagger.model.schema import NetworkStructure
from postagger.training.export.builder import GraphBuilder, Scale, Value, Weights
from postagger.training.networks.layers import Stored


class ContextEncoder(nn.Module):
    # The size of a word's state.
    width: int
    # How a state is held in bytes when tagging, or None if states stay floats.
    state_scale: Scale | None = None
    # Whether its scorer can pass over the forms whose tags never depend on their context.
    settles_forms = False

    def forward(self, forms: Tensor, rows: Tensor, lengths: np.ndarray) -> Tensor:
        """[words, width], for sentences of these lengths laid end to end.

        `forms` is [distinct forms, form_size], and `rows` has each word's row in it.
        """
        raise NotImplementedError

    def stored(self) -> Stored:
        raise NotImplementedError

    def structure(self) -> NetworkStructure:
        """What the scorer must know to run the exported layers."""
        raise NotImplementedError

    def export_form(self, graph: GraphBuilder, form: str, scale: Scale) -> list[Value]:
        """Add to the form's graph all that can be worked out once for a form, and so be cached.

        Bytes on that `scale` span the values of the encoded `form`.
        """
        raise NotImplementedError

    def export_graphs(self, weights: Weights, form_scale: Scale) -> Members:
        raise NotImplementedError
