"""Every training setting: its type, range, default and meaning."""

import difflib
import tomllib
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import PathLike, Source, read_text

Activation = Literal["sigmoid", "tanh", "relu", "leaky-relu", "elu", "prelu", "gelu", "swish"]
Optimizer = Literal["sgd", "momentum", "adagrad", "adam", "adamw"]
Size = Annotated[int, Meta(ge=1, le=4096)]
SizeOrOff = Annotated[int, Meta(ge=0, le=4096)]
Count = Annotated[int, Meta(ge=1)]
CountOrOff = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]
NotNegative = Annotated[float, Meta(ge=0, le=1e9)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """The defaults here are `bilstm`'s. KIND_DEFAULTS says where other kinds differ."""

    seed: Annotated[int, Meta(ge=0, lt=2**31), "Data", "Seed of every random choice."] = 1
    holdout: Annotated[Share, "Data", "Share held out for a missing dev set; 0 for none."] = 0.1
    augment: Annotated[Share, "Data", "Share of sentences recased or cut of their stop."] = 0.06
    licence: Annotated[str, "Data", "Licence to record in the model."] = ""

    embeddings: Annotated[str, "Words", "A vector file, or word2vec or fasttext to build."] = ""
    tune_embeddings: Annotated[bool, "Words", "Fine-tune the vectors, not freeze them."] = False
    max_vectors: Annotated[Count, "Words", "Vectors kept beyond the corpus's words."] = 100_000
    word_size: Annotated[Size, "Words", "Width of a word's embedding."] = 64
    affix_size: Annotated[Size, "Words", "Width of the affix and shape embeddings."] = 48
    max_affixes: Annotated[Count, "Words", "Affixes and shapes that get an embedding."] = 16_384
    char_filters: Annotated[SizeOrOff, "Words", "Filters of the character CNN; 0 for none."] = 96
    form_size: Annotated[Size, "Words", "Width of the encoded form."] = 160
    form_layers: Annotated[Count, Meta(le=8), "Words", "Dense layers that encode a form."] = 1

    hidden_size: Annotated[Size, "Network", "Units in a context layer, each way."] = 128
    layers: Annotated[Count, Meta(le=16), "Network", "Context layers."] = 1
    window: Annotated[Count, Meta(le=8), "Network", "Words on each side, for mlp and cnn."] = 2
    review_size: Annotated[SizeOrOff, "Network", "Units that review doubtful words; 0: none."] = 0
    review_below: Annotated[Share, "Network", "Probability under which a word is doubtful."] = 0.95
    activation: Annotated[Activation, "Network", "Activation of the dense layers."] = "tanh"
    encoder: Annotated[str, "Network", "Transformer: a Hugging Face name or a folder."] = (
        "FacebookAI/roberta-base"
    )
    encoder_layers: Annotated[SizeOrOff, "Network", "Transformer layers kept; 0 for all."] = 0

    epochs: Annotated[CountOrOff, "Loop", "Passes over the data; 0 goes by --updates."] = 0
    updates: Annotated[Count, "Loop", "Updates to aim for when --epochs is 0."] = 4000
    batch_size: Annotated[CountOrOff, "Loop", "Words in a mini-batch; 0 suits the corpus."] = 0
    optimizer: Annotated[Optimizer, "Loop", "The optimiser."] = "adamw"
    learning_rate: Annotated[NotNegative, "Loop", "Peak learning rate; 0 suits the optimiser."] = 0
    decay: Annotated[
        Literal["linear", "cosine", "exponential", "none"], "Loop", "How the learning rate falls."
    ] = "linear"
    dropout: Annotated[Share, "Loop", "Dropout between layers."] = 0.27
    word_dropout: Annotated[Share, "Loop", "Chance of hiding a word or affix seen once."] = 0.75
    weight_decay: Annotated[NotNegative, "Loop", "Weight decay."] = 0.05
    clip: Annotated[NotNegative, "Loop", "Largest gradient norm; 0 for no clipping."] = 1.0
    patience: Annotated[CountOrOff, "Loop", "Epochs with no gain before a stop; 0: never."] = 15
    gold_repeats: Annotated[Count, "Loop", "With a teacher: gold passes in each epoch."] = 2

    smoothing: Annotated[Positive, "Baselines", "nb: Laplace smoothing."] = 0.1
    cost: Annotated[Positive, "Baselines", "logreg, svm: inverse regularisation, C."] = 0.1
    hinge: Annotated[
        Literal["one-vs-rest", "multiclass"], "Baselines", "svm: which hinge loss."
    ] = "one-vs-rest"
    kernel: Annotated[
        Literal["linear", "quadratic"], "Baselines", "svm: quadratic hashes pairs of features."
    ] = "linear"
    neighbors: Annotated[Size, "Baselines", "knn: neighbours that vote."] = 15


KIND_DEFAULTS: dict[str, dict[str, Any]] = {
    "most-frequent": {"augment": 0.0},
    "nb": {},
    "logreg": {"cost": 3.0},
    "svm": {},
    "knn": {},
    "perceptron": {"epochs": 10},
    "mlp": {"hidden_size": 256, "activation": "gelu"},
    "cnn": {"hidden_size": 192, "layers": 2, "window": 1, "activation": "gelu"},
    "rnn": {},
    "birnn": {},
    "lstm": {},
    "bilstm": {},
    "gru": {},
    "bigru": {},
    "transformer": {
        "updates": 600,
        "batch_size": 512,
        "learning_rate": 8e-5,
        "dropout": 0.1,
        "weight_decay": 0.01,
        "augment": 0.08,
    },
}
KINDS = tuple(KIND_DEFAULTS)
# What a saved network's weights depend on.
SHAPE_SETTINGS = (
    *("word_size", "affix_size", "char_filters", "form_size", "form_layers"),
    *("hidden_size", "layers", "window", "review_size", "activation"),
)


def resolve_settings(
    kind: str,
    config: PathLike | None = None,
    overrides: Mapping[str, Any] | None = None,
    inherited: Mapping[str, Any] | None = None,
) -> Settings:
    """Layer the kind's defaults, the config file, its table for the kind, and the overrides."""
    if kind not in KINDS:
        raise UsageError(f"Unknown kind {kind!r}. Choose from: {', '.join(KINDS)}.")
    values = {**KIND_DEFAULTS[kind], **(inherited or {})}
    if config is not None:
        try:
            values |= _read_config(config, kind)
        except (tomllib.TOMLDecodeError, UsageError) as error:
            raise PostaggerError(f"{config}: {error}") from None
    return _validate(values | _spelled_as_fields(overrides or {}))


def _read_config(config: PathLike, kind: str) -> dict[str, Any]:
    document = tomllib.loads("".join(read_text(Source.of(config))))
    tables = {name: document.pop(name) for name in KINDS if isinstance(document.get(name), dict)}
    for table in (document, *tables.values()):
        _validate(_spelled_as_fields(table))
    return _spelled_as_fields(document) | _spelled_as_fields(tables.get(kind, {}))


def _spelled_as_fields(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name.replace("-", "_"): str(value) if hasattr(value, "__fspath__") else value
        for name, value in values.items()
        if value is not None
    }


def _validate(values: dict[str, Any]) -> Settings:
    for name in values:
        if name not in Settings.__struct_fields__:
            close = difflib.get_close_matches(name, Settings.__struct_fields__, 1)
            hint = f"Did you mean {close[0]}?" if close else "See `postagger train --help`."
            raise UsageError(f"Unknown setting {name!r}. {hint}")
    try:
        return msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:
        raise UsageError(f"Bad setting: {str(error).replace('$.', '')}.") from None
