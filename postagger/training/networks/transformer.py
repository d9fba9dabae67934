"""A pretrained encoder from Hugging Face, with a head for each column."""

from collections.abc import Sequence
from typing import Any

from torch import Tensor, nn

from postagger.settings import Settings
from postagger.training.examples import Tagsets
from postagger.training.networks.base import Network
from postagger.training.networks.heads import Heads
from postagger.training.networks.layers import Dropout
from postagger.training.pretrained.loading import encoder_step, load_encoder

_LONGEST_WINDOW = 256
_HEAD_SPEED_UP = 10


class TransformerNetwork(Network):
    epoch_range = (2, 20)
    least_bfloat16_batch = 0

    def __init__(self, settings: Settings, tagsets: Tagsets, option: str = "--encoder") -> None:
        super().__init__()
        tokenizer, self.encoder = load_encoder(settings.encoder, option, settings.encoder_layers)
        from postagger.tagging.scorers.pieces import PieceEncoder

        config = self.encoder.config
        self.tagsets = tagsets
        self.tokenizer_json: str = tokenizer.backend_tokenizer.to_str()
        self.longest = _longest_window(config)
        self.padding: int = tokenizer.pad_token_id or 0
        self.dropout = Dropout(settings.dropout)
        with encoder_step(settings.encoder, "cannot be trained on words alone"):
            self.pieces = PieceEncoder(self.tokenizer_json, self.longest)
            # Most of the weights, yet a treebank touches few rows: tuning them only costs memory.
            self.encoder.get_input_embeddings().requires_grad_(False)
            _freeze_lowest(self.encoder, settings.frozen_layers)
            _use_quick_dropout(self.encoder)
            self.heads = Heads(config.hidden_size, tagsets)

    def forward(self, sentences: Sequence[list[str]]) -> list[dict[str, Tensor]]:
        windows = [window for forms in sentences for window in self.pieces.windows(forms)]
        lengths = self.tensor([len(window.pieces) for window in windows])
        width = int(lengths.max())
        padded = [w.pieces + [self.padding] * (width - len(w.pieces)) for w in windows]
        mask = self.tensor(range(width)) < lengths[:, None]
        states = self.encoder(self.tensor(padded), attention_mask=mask.long())[0].flatten(0, 1)
        firsts = [row * width + at for row, w in enumerate(windows) for at in w.firsts]
        lasts = [row * width + at for row, w in enumerate(windows) for at in w.lasts]
        words = self.dropout((states[firsts] + states[lasts]) / 2)  # [words, hidden]
        return [{column: head(words) for column, head in self.heads.items()}]

    def length_of(self, forms: list[str]) -> int:
        return sum(len(window.pieces) for window in self.pieces.windows(forms))

    def parameter_groups(self, learning_rate: float) -> list[dict[str, Any]]:
        tuned = [value for value in self.encoder.parameters() if value.requires_grad]
        return [
            {"params": tuned, "lr": learning_rate},
            {"params": list(self.heads.parameters()), "lr": learning_rate * _HEAD_SPEED_UP},
        ]


def _freeze_lowest(encoder: Any, count: int) -> None:
    """Frozen layers need no backward pass, which is two thirds of their cost."""
    depth = encoder.config.num_hidden_layers
    stacks = [m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth]
    if count and stacks:
        stacks[0][:count].requires_grad_(False)
        encoder.embeddings.requires_grad_(False)


def _use_quick_dropout(encoder: nn.Module) -> None:
    for name, module in list(encoder.named_modules()):
        if type(module) is nn.Dropout:
            encoder.set_submodule(name, Dropout(module.p))


def _longest_window(config: Any) -> int:
    # Encoders with relative positions name no limit, or -1.
    positions: int = getattr(config, "max_position_embeddings", -1)
    # RoBERTa spends two of its positions on padding.
    return min(_LONGEST_WINDOW, positions - 2) if positions > 0 else _LONGEST_WINDOW
