"""The review layer: a second look at the words that a head is in doubt about."""

import numpy as np
import torch
from torch import Tensor, nn

from postagger.features.hashing import neighbours
from postagger.model.members import Members
from postagger.settings import Settings
from postagger.training.examples import Tagsets
from postagger.training.export.builder import BYTE, UNIT, GraphBuilder, Scale, Value, Weights
from postagger.training.export.network import head_graph, window_graph
from postagger.training.networks.heads import Heads
from postagger.training.networks.layers import Dense, Dropout, Stored, over_windows, stored_as

_VIEW_SIZE = 64


class Reviewer(nn.Module):
    """A wide layer over the states and forms around a word, run only where a head is in doubt."""

    def __init__(self, width: int, settings: Settings, tagsets: Tagsets) -> None:
        super().__init__()
        self.reach, self.below = settings.window, settings.review_below
        self.activation = settings.activation
        self.view = nn.Linear(settings.form_size, _VIEW_SIZE)
        inputs = (2 * self.reach + 1) * (width + _VIEW_SIZE)
        self.layer = Dense(inputs, settings.review_size, settings.activation)
        self.dropout = Dropout(settings.dropout)
        self.heads = Heads(settings.review_size, tagsets)

    def forward(
        self, scores: dict[str, Tensor], states: Tensor, views: Tensor, lengths: np.ndarray
    ) -> dict[str, Tensor]:
        doubts = {c: each.detach().softmax(1).amax(1) < self.below for c, each in scores.items()}
        doubtful = torch.stack(list(doubts.values())).any(0).nonzero()[:, 0]
        windows = neighbours(lengths, self.reach, doubtful.cpu().numpy())
        reviewed = self.dropout(self.layer(over_windows(torch.cat([states, views], 1), windows)))
        return {
            c: scores[c].index_add(0, doubtful, head(reviewed) * doubts[c][doubtful, None])
            for c, head in self.heads.items()
        }

    def stored(self) -> Stored:
        stored = stored_as("reviewer.view", self.view) | self.layer.stored("reviewer.layer")
        return stored | self.heads.stored("reviewer.heads")

    def export_form(self, graph: GraphBuilder, form: str, scale: Scale) -> list[Value]:
        view = graph.layer(graph.to_bytes(form, scale), "reviewer.view", scale)
        return [Value(graph.to_bytes(graph.op("Tanh", view)), BYTE)]

    def export_graphs(self, weights: Weights) -> Members:
        graphs = {
            f"revise-{c}.onnx": head_graph(weights, f"reviewer.heads.{c}") for c in self.heads
        }
        review = window_graph(weights, "reviewer.layer", 2, self.activation, UNIT)
        return graphs | {"review.onnx": review}
