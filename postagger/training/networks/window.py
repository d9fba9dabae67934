"""Dense layers over windows of words: the context layers of `mlp` and `cnn`."""

import numpy as np
from torch import Tensor, nn

from postagger.features.hashing import neighbours
from postagger.model.members import Members
from postagger.model.schema import NeuralStructure
from postagger.settings import Settings
from postagger.training.export.builder import BYTE, GraphBuilder, Scale, Value, Weights
from postagger.training.export.network import window_graph
from postagger.training.networks.encoder import ContextEncoder
from postagger.training.networks.layers import Dense, Dropout, Stored, over_windows


class WindowEncoder(ContextEncoder):
    """The first layer sees a window. So does every other, if it is `convolutional`."""

    def __init__(self, settings: Settings, *, convolutional: bool) -> None:
        super().__init__()
        self.width, self.activation = settings.hidden_size, settings.activation
        self.reaches = [settings.window, *[settings.window * convolutional] * (settings.layers - 1)]
        inputs = [settings.form_size, *[self.width] * (settings.layers - 1)]
        self.layers = nn.ModuleList(
            Dense(size * (2 * reach + 1), self.width, settings.activation)
            for size, reach in zip(inputs, self.reaches, strict=True)
        )
        self.dropout = Dropout(settings.dropout)

    def forward(self, forms: Tensor, rows: Tensor, lengths: np.ndarray) -> Tensor:
        states = forms.index_select(0, rows)
        for layer, reach in zip(self.layers, self.reaches, strict=True):
            states = layer(over_windows(self.dropout(states), neighbours(lengths, reach)))
        return states

    def stored(self) -> Stored:
        stored: Stored = {}
        for number, layer in enumerate(self.layers):
            assert isinstance(layer, Dense)
            stored |= layer.stored(f"encoder.layers.{number}")
        return stored

    def structure(self) -> NeuralStructure:
        return NeuralStructure(layers=len(self.layers), reaches=self.reaches)

    def export_form(self, graph: GraphBuilder, form: str, scale: Scale) -> list[Value]:
        return [Value(graph.to_bytes(form, scale), BYTE)]

    def export_graphs(self, weights: Weights, form_scale: Scale) -> Members:
        """The first layer, which is the widest, multiplies in integers."""
        scales = [form_scale, *[None] * (len(self.layers) - 1)]
        return {
            f"layer{n}.onnx": window_graph(
                weights, f"encoder.layers.{n}", 1, self.activation, scale
            )
            for n, scale in enumerate(scales)
        }
