"""What the training loop asks of a network."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from postagger.training.examples import Tagsets


class Network(nn.Module):
    """Maps sentences to scores. `forward` gives one set of scores for each stage that it has."""

    tagsets: Tagsets
    # The fewest and the most epochs that `updates` may come to.
    epoch_range = (6, 40)
    # In smaller batches 16-bit products save little time, and their cached plans double memory.
    least_bfloat16_batch = 2000

    def forward(self, sentences: Sequence[list[str]]) -> list[dict[str, Tensor]]:
        """Each stage's scores by column, [words, tags], with the words in reading order."""
        raise NotImplementedError

    def length_of(self, forms: list[str]) -> int:
        """What a sentence weighs in a batch."""
        return len(forms)

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        return [{"params": list(self.trainable().values()), "lr": learning_rate}]

    def trainable(self) -> dict[str, nn.Parameter]:
        return {name: value for name, value in self.named_parameters() if value.requires_grad}

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self.device)


def has_bfloat16(device: torch.device) -> bool:
    """On hardware that has 16-bit products they are several times faster, and elsewhere slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    has = torch.cpu.get_capabilities().get
    # Without AMX, Intel's have half the speed of 32-bit ones. Only AMD's processors have SSE4a.
    return device.type == "cpu" and bool(has("amx_bf16") or (has("avx512_bf16") and has("sse4a")))
