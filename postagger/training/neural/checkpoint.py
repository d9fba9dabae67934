"""The state of a run after an epoch, as safetensors with JSON metadata: no pickle."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import safetensors.torch
from safetensors import SafetensorError, safe_open
from torch import Tensor

from postagger.errors import PostaggerError
from postagger.io.outputs import replace_file
from postagger.model.schema import Epoch

Tensors = dict[str, Tensor]


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    # The data and settings that a resumed run must share, each under the name that users know.
    identity: dict[str, Any]
    resume: bool

    def save(self, groups: dict[str, Tensors], history: list[Epoch]) -> None:
        tensors = {
            f"{group}/{name}": value.detach().cpu().contiguous()
            for group, values in groups.items()
            for name, value in values.items()
        }
        metadata = {
            "identity": json.dumps(self.identity),
            "history": msgspec.json.encode(history).decode(),
        }
        with replace_file(self.path, private=True) as stream:
            stream.write(safetensors.torch.save(tensors, metadata))

    def load(self) -> tuple[dict[str, Tensors], list[Epoch]]:
        groups: dict[str, Tensors] = {}
        try:
            with safe_open(self.path, "pt") as saved:
                metadata = saved.metadata()
                self._refuse_changes(json.loads(metadata["identity"]))
                for key in saved.keys():  # noqa: SIM118 (it is not a dict)
                    group, _, name = key.partition("/")
                    groups.setdefault(group, {})[name] = saved.get_tensor(key).clone()
                return groups, msgspec.json.decode(metadata["history"], type=list[Epoch])
        except SafetensorError, KeyError, TypeError, ValueError:
            raise PostaggerError(f"{self.path} is damaged. Delete it to start afresh.") from None

    def _refuse_changes(self, before: dict[str, Any]) -> None:
        changes = [
            name if name.endswith("data") else f"{name} (was {before.get(name)}, now {now})"
            for name, now in self.identity.items()
            if before.get(name) != now
        ]
        if changes:
            raise PostaggerError(
                f"Cannot resume, as these have changed: {', '.join(changes)}. "
                "Put them back, or start afresh with --overwrite and no --resume."
            )
