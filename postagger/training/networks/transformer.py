"""A pretrained encoder from Hugging Face, with a head for each column."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from postagger.errors import PostaggerError, missing_extra
from postagger.settings import Settings
from postagger.training.examples import Tagsets
from postagger.training.networks.base import Network, make_heads

_LONGEST_WINDOW = 256
_HEAD_SPEED_UP = 10
_ATTENTION_DROPOUTS = {"attention_probs_dropout_prob", "attention_dropout"}


class TransformerNetwork(Network):
    epoch_range = (2, 20)
    least_bfloat16_batch = 0

    def __init__(self, settings: Settings, tagsets: Tagsets) -> None:
        super().__init__()
        tokenizer, self.encoder = _load_encoder(settings)
        from postagger.tagging.scorers.pieces import PieceEncoder
        from postagger.training.export.trial import try_encoder

        config = self.encoder.config
        self.tagsets = tagsets
        self.tokenizer_json: str = tokenizer.backend_tokenizer.to_str()
        self.longest = _longest_window(config)
        self.padding: int = tokenizer.pad_token_id or 0
        self.dropout = nn.Dropout(settings.dropout)
        with encoder_step(settings.encoder, "cannot be trained on words alone"):
            self.pieces = PieceEncoder(self.tokenizer_json, self.longest)
            # Most of the weights, yet a treebank touches few rows: tuning them only costs memory.
            self.encoder.get_input_embeddings().requires_grad_(False)
            _freeze_lowest(self.encoder, settings.frozen_layers)
            self.heads = make_heads(config.hidden_size, tagsets)
        try_encoder(self, settings.encoder)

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


@contextmanager
def encoder_step(name: str, problem: str) -> Iterator[None]:
    """An encoder's own code runs here. It may fail in any way, and then `problem` is reported."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        cause: BaseException = error
        while cause.__cause__ is not None:  # the exporter wraps it in pages of advice
            cause = cause.__cause__
        raise _unfit(name, f"{problem} ({_first_line(cause)})") from error


def _unfit(name: str, problem: str) -> PostaggerError:
    return PostaggerError(
        f"The encoder {name!r} {problem}. Give --encoder one of the BERT, RoBERTa, ELECTRA, "
        "DeBERTa or ModernBERT families."
    )


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].rstrip(":") or type(error).__name__


def _freeze_lowest(encoder: Any, count: int) -> None:
    """Frozen layers need no backward pass, which is two thirds of their cost."""
    depth = encoder.config.num_hidden_layers
    stacks = [m for m in encoder.modules() if isinstance(m, nn.ModuleList) and len(m) == depth]
    if count and stacks:
        stacks[0][:count].requires_grad_(False)
        encoder.embeddings.requires_grad_(False)


def _longest_window(config: Any) -> int:
    # Encoders with relative positions name no limit, or -1.
    positions: int = getattr(config, "max_position_embeddings", -1)
    # RoBERTa spends two of its positions on padding.
    return min(_LONGEST_WINDOW, positions - 2) if positions > 0 else _LONGEST_WINDOW


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise PostaggerError(
            f"Cannot load the encoder {name!r}. Give --encoder a Hugging Face name or a folder, "
            f"and check that you are online. ({_first_line(error)})"
        ) from error


def _check_tokenizer(tokenizer: Any, config: Any, name: str) -> None:
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise _unfit(name, "has no fast tokenizer, which a model needs to carry as tokenizer.json")
    pieces = tokenizer.backend_tokenizer.get_vocab_size(with_added_tokens=False)
    # For a folder with no tokenizer in it, transformers makes one of special tokens alone.
    if not len(tokenizer.all_special_ids) < pieces <= getattr(config, "vocab_size", pieces):
        raise PostaggerError(
            f"The encoder {name!r} has no tokenizer, or another encoder's: it knows {pieces:,} "
            "pieces. Save its own tokenizer in the same folder."
        )


def _load_encoder(settings: Settings) -> tuple[Any, Any]:
    try:
        import transformers
    except ImportError:
        raise missing_extra("transformer", "The transformer kind") from None

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = settings.encoder
    # The weights come last, so that an encoder is refused before they are downloaded.
    with _loading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.is_encoder_decoder:
        raise _unfit(name, f"is an encoder-decoder ({config.model_type}), not an encoder alone")
    with _loading(name):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    _check_tokenizer(tokenizer, config, name)
    with encoder_step(name, "cannot be cut short by --encoder-layers"):
        if settings.encoder_layers and settings.encoder_layers < config.num_hidden_layers:
            config.num_hidden_layers = settings.encoder_layers
    # Dropout inside attention rules out its fused kernel, and costs a fifth of a CPU's time.
    for setting in _ATTENTION_DROPOUTS & config.to_dict().keys():
        setattr(config, setting, 0.0)
    with _loading(name):
        encoder = transformers.AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False
        )
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return tokenizer, encoder
