"""A gated scan each way, and a small window network that reads it: the context of `biscan`.

Each form gives a gate `a` and an input `z` for each direction, whatever its context, and the
state goes along the sentence as `h = a * h + (1 - a) * z`. A word then sees the two states that
arrive at it, and a narrow view of each form in its window.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, relu6

from postagger.features.hashing import neighbours
from postagger.model.members import Members
from postagger.model.schema import ScanStructure
from postagger.settings import Settings
from postagger.tagging.scorers.scan import GATE_BITS
from postagger.training.export.builder import (
    BYTE,
    SHORT,
    UNIT,
    GraphBuilder,
    Scale,
    Value,
    Weights,
)
from postagger.training.networks.encoder import ContextEncoder
from postagger.training.networks.layers import Dropout, Stored, over_windows, stored_as

_VIEW_SIZE = 64
_STATE_SIZE = 64
# Bytes on this scale saturate at 0 and 6, so to round a value is also to apply ReLU6 to it.
_RECTIFIED = Scale(6 / 255, 0)


class ScanEncoder(ContextEncoder):
    width = _STATE_SIZE
    state_scale = _RECTIFIED
    settles_forms = True

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.size, self.reach = settings.hidden_size, settings.window
        self.gates = nn.Linear(settings.form_size, 2 * self.size)
        with torch.no_grad():  # some units begin with a short memory, and some with a long one
            self.gates.bias.copy_(torch.linspace(-1, 3, self.size).repeat(2))
        self.inputs = nn.Linear(settings.form_size, 2 * self.size)
        self.view = nn.Linear(settings.form_size, _VIEW_SIZE)
        self.own = nn.Linear(settings.form_size, _VIEW_SIZE)
        seen = 2 * self.size + (2 * self.reach + 1) * _VIEW_SIZE
        self.context = nn.Linear(seen, settings.dense_size)
        self.state = nn.Linear(settings.dense_size + _VIEW_SIZE, _STATE_SIZE)
        self.dropout = Dropout(settings.dropout)

    def forward(self, forms: Tensor, rows: Tensor, lengths: np.ndarray) -> Tensor:
        arriving = self.dropout(self._scan(forms, rows, lengths))  # [words, 2 * size]
        views = self.dropout(self.view(forms).tanh().index_select(0, rows))
        windows = over_windows(views, neighbours(lengths, self.reach))
        context = relu6(self.context(torch.cat([arriving.to(views.dtype), windows], 1)))
        own = relu6(self.own(forms)).index_select(0, rows)
        return relu6(self.state(torch.cat([context, own], 1)))

    def _scan(self, forms: Tensor, rows: Tensor, lengths: np.ndarray) -> Tensor:
        """The state that reaches each word from the left, and then the one from the right."""
        gates = self.gates(forms).float().sigmoid()
        inputs = (1 - gates) * self.inputs(forms).float().tanh()

        # The backward direction reads each sentence reversed, so padding always comes last.
        stops, steps = lengths.cumsum(), np.arange(lengths.max())[:, None]
        running = (steps < lengths)[..., None].repeat(2, axis=2)  # [steps, sentences, 2]
        places = np.stack([stops - lengths + steps, stops - 1 - steps], 2) * running
        sides = np.arange(2)
        visits = np.flatnonzero(running)[(2 * places + sides)[running].argsort()]
        sources = 2 * rows[rows.new_tensor(places)] + rows.new_tensor(sides)

        step_gates, step_inputs = (
            embedding(sources, each.view(-1, self.size)).unbind() for each in (gates, inputs)
        )
        states = [torch.zeros_like(step_inputs[0])]
        for gate, given in zip(step_gates[:-1], step_inputs[:-1], strict=True):
            states.append(torch.addcmul(given, gate, states[-1]))
        visited = torch.stack(states).view(-1, self.size).index_select(0, rows.new_tensor(visits))
        return visited.view(len(rows), -1)

    def stored(self) -> Stored:
        return (
            stored_as("encoder.gates", self.gates)
            | stored_as("encoder.inputs", self.inputs)
            | stored_as("encoder.view", self.view)
            | stored_as("encoder.own", self.own)
            | stored_as("encoder.context", self.context)
            | stored_as("encoder.state", self.state)
        )

    def structure(self) -> ScanStructure:
        return ScanStructure(size=self.size, reach=self.reach)

    def export_form(self, graph: GraphBuilder, form: str, scale: Scale) -> list[Value]:
        """The form's gates and inputs as `scorers.scan` wants them, its view and its own part."""
        form, whole = graph.to_bytes(form, scale), 1 << GATE_BITS
        shares = graph.op("Sigmoid", graph.layer(form, "encoder.gates", scale))
        gates = graph.op("Round", graph.op("Mul", shares, graph.constant(whole, np.float32)))
        # The input takes just the room that the rounded gate leaves, so no state can overflow.
        room = graph.op("Sub", graph.constant(whole, np.float32), gates)
        given = graph.op("Mul", room, graph.op("Tanh", graph.layer(form, "encoder.inputs", scale)))
        inputs = graph.op("Mul", given, graph.constant(1 / UNIT.step, np.float32))
        rounding = graph.op("Add", inputs, graph.constant(whole // 2, np.float32))
        view = graph.op("Tanh", graph.layer(form, "encoder.view", scale))
        return [
            *(Value(graph.op("Cast", each, to=SHORT), SHORT) for each in (gates, rounding)),
            Value(graph.to_bytes(view), BYTE),
            Value(graph.to_bytes(graph.layer(form, "encoder.own", scale), _RECTIFIED), BYTE),
        ]

    def export_graphs(self, weights: Weights, form_scale: Scale) -> Members:
        graph = GraphBuilder(weights)
        arriving = graph.op("Flatten", graph.input(BYTE, None, 2, self.size))
        windows = graph.op("Flatten", graph.input(BYTE, None, None, _VIEW_SIZE))
        own = graph.input(BYTE, None, None)
        seen = graph.op("Concat", arriving, windows, axis=1)
        context = graph.to_bytes(graph.layer(seen, "encoder.context", UNIT), _RECTIFIED)
        state = graph.layer(graph.op("Concat", context, own, axis=1), "encoder.state", _RECTIFIED)
        return {"state.onnx": graph.finish(Value(graph.to_bytes(state, _RECTIFIED), BYTE))}
