"""The context layers: from each word's own vector to its state in the sentence."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

from postagger.features.hashing import neighbours
from postagger.settings import Settings
from postagger.training.networks.embedder import Dense, Dropout

_CELLS = {"rnn": nn.RNN, "lstm": nn.LSTM, "gru": nn.GRU}


def over_windows(states: Tensor, windows: np.ndarray) -> Tensor:
    """Join the states of each window, with zeros beyond the sentence: [windows, places * size]."""
    places = torch.as_tensor(windows + 1, device=states.device)
    return embedding(places, pad(states, (0, 0, 1, 0))).flatten(1)


class RecurrentEncoder(nn.Module):
    """The backward direction reads each sentence reversed, so padding always comes last."""

    def __init__(self, cell: str, directions: int, settings: Settings) -> None:
        super().__init__()
        self.cell, self.directions, self.size = cell, directions, settings.hidden_size
        self.width = directions * self.size
        self.layers = nn.ModuleList(
            nn.ModuleList(_CELLS[cell](inputs, self.size) for _ in range(directions))
            for inputs in [settings.form_size, *[self.width] * (settings.layers - 1)]
        )
        self.dropout = Dropout(settings.dropout)

    def forward(self, states: Tensor, lengths: np.ndarray) -> Tensor:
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


class WindowEncoder(nn.Module):
    """Dense layers over windows of words: every layer for `cnn`, the first alone for `mlp`."""

    def __init__(self, convolutional: bool, settings: Settings) -> None:
        super().__init__()
        self.width = settings.hidden_size
        self.reaches = [settings.window, *[settings.window * convolutional] * (settings.layers - 1)]
        inputs = [settings.form_size, *[self.width] * (settings.layers - 1)]
        self.layers = nn.ModuleList(
            Dense(size * (2 * reach + 1), self.width, settings.activation)
            for size, reach in zip(inputs, self.reaches, strict=True)
        )
        self.dropout = Dropout(settings.dropout)

    def forward(self, states: Tensor, lengths: np.ndarray) -> Tensor:
        for layer, reach in zip(self.layers, self.reaches, strict=True):
            states = layer(over_windows(self.dropout(states), neighbours(lengths, reach)))
        return states


def make_encoder(kind: str, settings: Settings) -> RecurrentEncoder | WindowEncoder:
    if kind in ("mlp", "cnn"):
        return WindowEncoder(kind == "cnn", settings)
    return RecurrentEncoder(kind.removeprefix("bi"), 1 + kind.startswith("bi"), settings)
