"""The last layer of every network: a head for each column."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from postagger.columns import COLUMNS
from postagger.training.examples import Tagsets
from postagger.training.networks.layers import Stored


class BundleHead(nn.Linear):
    """A bundle's score is its own plus those of its features, such as `Case=Nom`.

    Most bundles are rare and their features are not, so each learns from all that are like it.
    """

    holds: Tensor  # [features, bundles]

    def __init__(self, width: int, bundles: Sequence[str]) -> None:
        super().__init__(width, len(bundles))
        parts = [set(bundle.split("|")) for bundle in bundles]
        holds = [[feature in own for own in parts] for feature in sorted(set().union(*parts))]
        self.register_buffer("holds", torch.tensor(holds).float(), persistent=False)
        self.features = nn.Parameter(torch.zeros(len(holds), width))

    def forward(self, states: Tensor) -> Tensor:
        return super().forward(states) + states @ self.features.T @ self.holds

    @torch.no_grad()
    def flatten(self) -> None:
        self.weight += self.holds.T @ self.features
        self.features.zero_()


class Heads(nn.ModuleDict):
    def __init__(self, width: int, tagsets: Tagsets) -> None:
        super().__init__()
        for column, tags in tagsets.items():
            bundled = COLUMNS[column].bundled
            self[column] = BundleHead(width, tags) if bundled else nn.Linear(width, len(tags))

    def flatten(self) -> None:
        """Leave all of each head in its `weight` and `bias`, which are what a model stores."""
        for head in self.values():
            if isinstance(head, BundleHead):
                head.flatten()

    def stored(self, name: str) -> Stored:
        return {
            f"{name}.{column}.{part}": head.get_parameter(part)
            for column, head in self.items()
            for part in ("weight", "bias")
        }
