"""The small layers that the networks share."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, pad

# Parameters under the names that a model file gives them. Saved models pin those names, so they
# are spelled out, and never taken from our attributes.
Stored = dict[str, nn.Parameter]

ACTIVATIONS: dict[str, Callable[[], nn.Module]] = {
    "sigmoid": nn.Sigmoid,
    "tanh": nn.Tanh,
    "relu": nn.ReLU,
    "leaky-relu": nn.LeakyReLU,
    "elu": nn.ELU,
    "prelu": nn.PReLU,
    "gelu": nn.GELU,
    "swish": nn.SiLU,
}


def stored_as(name: str, layer: nn.Module) -> Stored:
    """The parameters of one of torch's own layers, whose names are part of its interface."""
    return {f"{name}.{own}": value for own, value in layer.named_parameters()}


def over_windows(states: Tensor, windows: np.ndarray) -> Tensor:
    """Join the states of each window, with zeros beyond the sentence: [windows, places * size]."""
    places = torch.as_tensor(windows + 1, device=states.device)
    return embedding(places, pad(states, (0, 0, 1, 0))).flatten(1)


class Dropout(nn.Dropout):
    """Dropout with a mask from random bytes, which on a CPU is several times cheaper."""

    def __init__(self, share: float) -> None:
        super().__init__(share)
        self.threshold = min(255, round(256 * share))

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.threshold:
            return values
        words = torch.empty(values.numel() // 8 + 1, dtype=torch.int64, device=values.device)
        noise = words.random_(-(2**63), None).view(torch.uint8)[: values.numel()]
        kept = (noise.view(values.shape) >= self.threshold).to(values.dtype)
        return values * kept.mul_(256 / (256 - self.threshold))


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, activation: str) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs)
        self.activation = ACTIVATIONS[activation]()

    def forward(self, values: Tensor) -> Tensor:
        activated: Tensor = self.activation(self.linear(values))
        return activated

    def stored(self, name: str) -> Stored:
        return stored_as(f"{name}.linear", self.linear) | stored_as(
            f"{name}.activation", self.activation
        )
