"""Loading an encoder and its tokenizer, and saying why one is unfit."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch

from postagger.errors import PostaggerError, missing_extra

_ATTENTION_DROPOUTS = {"attention_probs_dropout_prob", "attention_dropout"}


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
        f"The encoder {name!r} {problem}. Use one of the BERT, RoBERTa, ELECTRA, "
        "DeBERTa or ModernBERT families."
    )


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0].rstrip(":") or type(error).__name__


@contextmanager
def _loading(name: str, option: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise PostaggerError(
            f"Cannot load the encoder {name!r}. Give {option} a Hugging Face name or a folder, "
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


def load_encoder(name: str, option: str, layers: int = 0) -> tuple[Any, Any]:
    """Its tokenizer, and its lowest `layers` or else all. `option` is the one that named it."""
    try:
        import transformers
    except ImportError:
        raise missing_extra("transformer", "A pretrained encoder") from None

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # The weights come last, so that an encoder is refused before they are downloaded.
    with _loading(name, option):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
    if config.is_encoder_decoder:
        raise _unfit(name, f"is an encoder-decoder ({config.model_type}), not an encoder alone")
    with _loading(name, option):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    _check_tokenizer(tokenizer, config, name)
    with encoder_step(name, "cannot be cut short by --encoder-layers"):
        if layers and layers < config.num_hidden_layers:
            config.num_hidden_layers = layers
    # Dropout inside attention rules out its fused kernel, and costs a fifth of a CPU's time.
    for setting in _ATTENTION_DROPOUTS & config.to_dict().keys():
        setattr(config, setting, 0.0)
    with _loading(name, option):
        encoder = transformers.AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, trust_remote_code=False
        )
    if getattr(encoder, "pooler", None) is not None:
        encoder.pooler = None
    return tokenizer, encoder
