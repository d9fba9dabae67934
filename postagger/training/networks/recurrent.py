"""The context layers of the recurrent kinds, and their export as graphs of a single step."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding

from postagger.model.members import Members
from postagger.model.schema import NeuralStructure
from postagger.settings import Settings
from postagger.training.export.builder import (
    BYTE,
    FLOAT,
    INDEX,
    UNIT,
    GraphBuilder,
    Scale,
    Value,
    Weights,
)
from postagger.training.networks.encoder import ContextEncoder
from postagger.training.networks.layers import Dropout, Stored, stored_as

_CELLS = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}
# A form's share of the gates is cached in bytes, which keeps the cache in the processor's own.
# They reach 10.6 each way, by when a gate is long since saturated.
_GATE_SCALE = Scale(1 / 12)


class RecurrentEncoder(ContextEncoder):
    """The backward direction reads each sentence reversed, so padding always comes last."""

    state_scale = UNIT

    def __init__(self, settings: Settings, *, cell: str, directions: int) -> None:
        super().__init__()
        self.cell, self.directions, self.size = cell, directions, settings.hidden_size
        self.width = directions * self.size
        self.layers = nn.ModuleList(
            nn.ModuleList(_CELLS[cell](inputs, self.size) for _ in range(directions))
            for inputs in [settings.form_size, *[self.width] * (settings.layers - 1)]
        )
        self.dropout = Dropout(settings.dropout)

    def forward(self, forms: Tensor, rows: Tensor, lengths: np.ndarray) -> Tensor:
        states = forms.index_select(0, rows)
        stops, steps = lengths.cumsum(), np.arange(lengths.max())[:, None]
        running = steps < lengths  # [steps, sentences]
        routes = []
        for places in (stops - lengths + steps, stops - 1 - steps)[: self.directions]:
            back = np.flatnonzero(running)[places[running].argsort()]
            routes.append(
                [torch.as_tensor(a, device=states.device) for a in (places * running, back)]
            )
        for layer in self.layers:
            states = self.dropout(states)
            outputs = [
                cell(embedding(there, states))[0].flatten(0, 1).index_select(0, back)
                for cell, (there, back) in zip(layer.children(), routes, strict=True)
            ]
            states = torch.cat(outputs, 1)
        return states

    def stored(self) -> Stored:
        stored: Stored = {}
        for number, layer in enumerate(self.layers):
            for name, cell in zip(self._sides(number), layer.children(), strict=True):
                stored |= stored_as(name, cell)
        return stored

    def _sides(self, layer: int) -> list[str]:
        """The stored name of each direction of a layer."""
        return [f"encoder.layers.{layer}.{side}" for side in range(self.directions)]

    def structure(self) -> NeuralStructure:
        return NeuralStructure(
            layers=len(self.layers), directions=self.directions, cell=self.cell, size=self.size
        )

    def export_form(self, graph: GraphBuilder, form: str, scale: Scale) -> list[Value]:
        """The form's share of the first layer's gates: [forms, directions, gates]."""
        form, shares = graph.to_bytes(form, scale), []
        for name in self._sides(0):
            bias = graph.weight(f"{name}.bias_ih_l0")
            if self.cell != "gru":  # whose reset gate scales the other bias
                bias = graph.op("Add", bias, graph.weight(f"{name}.bias_hh_l0"))
            shares.append(graph.byte_linear(form, [f"{name}.weight_ih_l0"], bias=bias, scale=scale))
        return [Value(graph.to_bytes(graph.stack(shares, [1]), _GATE_SCALE), BYTE)]

    def export_graphs(self, weights: Weights, form_scale: Scale) -> Members:
        return {f"layer{n}.onnx": self._export_layer(weights, n) for n in range(len(self.layers))}

    def _export_layer(self, weights: Weights, number: int) -> bytes:
        """One step of all directions at once. States and cells are [directions, sentences, size].

        The first layer is given each form's share of the gates, and a later one the states below.
        """
        graph, sides, first = GraphBuilder(weights), self._sides(number), number == 0
        given = graph.op("Gather", graph.input(BYTE, None, None), graph.input(INDEX, None, None))
        if first:
            given = graph.from_bytes(given, _GATE_SCALE)
        state = graph.input(BYTE, None, None, self.size)

        def project(value: str, *parts: str, with_bias: bool = True) -> str:
            matrices = ([f"{side}.weight_{part}_l0" for part in parts] for side in sides)
            product = graph.byte_linear(value, *matrices)
            if not with_bias:
                return product
            biases = [
                graph.op("Sum", *(graph.weight(f"{side}.bias_{part}_l0") for part in parts))
                for side in sides
            ]
            return graph.op("Add", product, graph.stack(biases, [0, 1]))

        if self.cell == "gru":
            new = _gru(graph, given if first else project(given, "ih"), project(state, "hh"), state)
            return graph.finish(Value(graph.to_bytes(new), BYTE))
        if first:
            gates = graph.op("Add", project(state, "hh", with_bias=False), given)
        else:
            gates = project(graph.op("Concat", given, state, axis=2), "ih", "hh")
        if self.cell == "rnn":
            return graph.finish(Value(graph.to_bytes(graph.op("Tanh", gates)), BYTE))
        new, cell = _lstm(graph, gates, graph.input(FLOAT, None, None, self.size))
        return graph.finish(Value(graph.to_bytes(new), BYTE), Value(cell, FLOAT))


def _lstm(graph: GraphBuilder, gates: str, cell: str) -> tuple[str, str]:
    admit, keep, candidate, emit = graph.split(gates, 4)
    kept = graph.op("Mul", graph.op("Sigmoid", keep), cell)
    admitted = graph.op("Mul", graph.op("Sigmoid", admit), graph.op("Tanh", candidate))
    cell = graph.op("Add", kept, admitted)
    return graph.op("Mul", graph.op("Sigmoid", emit), graph.op("Tanh", cell)), cell


def _gru(graph: GraphBuilder, given: str, remembered: str, state: str) -> str:
    inputs, recalled = graph.split(given, 3), graph.split(remembered, 3)
    reset, update = (graph.op("Sigmoid", graph.op("Add", inputs[n], recalled[n])) for n in (0, 1))
    new = graph.op("Tanh", graph.op("Add", inputs[2], graph.op("Mul", reset, recalled[2])))
    change = graph.op("Sub", graph.from_bytes(state), new)
    return graph.op("Add", new, graph.op("Mul", update, change))
