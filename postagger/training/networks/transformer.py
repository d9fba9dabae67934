"""A pretrained encoder from Hugging Face, with a head for each column."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from postagger.errors import PostaggerError, missing_extra
from postagger.settings import Settings
from postagger.training.examples import Tagsets
from postagger.training.networks.base import Network, make_heads

_LONGEST_WINDOW = 256
_HEAD_SPEED_UP = 10


class TransformerNetwork(Network):
    epoch_range = (2, 20)
    least_bfloat16_batch = 0

    def __init__(self, settings: Settings, tagsets: Tagsets) -> None:
        super().__init__()
        tokenizer, self.encoder = _load_encoder(settings)
        from postagger.tagging.scorers.pieces import PieceEncoder

        config = self.encoder.config
        self.tagsets = tagsets
        self.tokenizer_json: str = tokenizer.backend_tokenizer.to_str()
        # RoBERTa spends two of its positions on padding.
        self.longest: int = min(_LONGEST_WINDOW, config.max_position_embeddings - 2)
        self.pieces = PieceEncoder(self.tokenizer_json, self.longest)
        self.padding: int = tokenizer.pad_token_id or 0
        # Most of the weights, yet a treebank touches few rows: tuning them only costs memory.
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.dropout = nn.Dropout(settings.dropout)
        self.heads = make_heads(config.hidden_size, tagsets)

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


def _load_encoder(settings: Settings) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError:
        raise missing_extra("transformer", "The transformer kind") from None

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = settings.encoder
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        if 0 < settings.encoder_layers < config.num_hidden_layers:
            config.num_hidden_layers = settings.encoder_layers
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        encoder = transformers.AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise PostaggerError(
            f"Cannot load the encoder {name!r}. Give --encoder a Hugging Face name or a folder, "
            f"and check that you are online. ({str(error).splitlines()[0]})"
        ) from None
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return tokenizer, encoder
