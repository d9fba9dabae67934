"""The kinds of model. All that sets one apart from another is in its row here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from postagger.errors import UsageError


@dataclass(frozen=True)
class Encoder:
    """`module:class` under `training.networks`, and the arguments that make it this kind's."""

    name: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    # `module:function` under `training`. It is a name so that a baseline never imports torch.
    fitter: str
    # A name in `tagging.scorers.SCORERS`.
    scorer: str
    # The settings that apply to it. Any other is refused.
    settings: tuple[str, ...]
    # Where its defaults differ from those of `Settings`.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # Only a network has checkpoints, a device and a teacher.
    is_neural: bool = False
    # The context layers of a network that is built on the shared embedder.
    encoder: Encoder | None = None
    # How long it trains, roughly and relative to the others, so that slow kinds can start first.
    effort: int = 1
    compared_by_default: bool = False
    # With more tags than this it trains so slowly that `compare` takes it only if it is named.
    most_tags_by_default: float = math.inf
    # Whether later columns have a say in doubtful words. For a chain, that would double the work.
    consults_columns: bool = True


_COMMON = ("seed", "holdout", "licence")
_VECTORS = ("embeddings", "max_vectors")
_LOOP = (
    *(*_COMMON, "augment", "epochs", "updates", "batch_size", "optimizer", "learning_rate"),
    *("decay", "dropout", "weight_decay", "clip", "patience", "gold_repeats", "least_text"),
)
_NETWORK = (
    *(*_LOOP, *_VECTORS, "tune_embeddings", "word_size", "affix_size"),
    *("max_affixes", "char_filters", "form_size", "form_layers", "word_dropout"),
    *("hidden_size", "activation", "max_words", "max_text_words"),
)


def _linear(name: str, fitter: str, *own_settings: str, **row: Any) -> Kind:
    return Kind(
        name=name,
        fitter=f"baselines.linear:{fitter}",
        scorer="linear",
        settings=(*_COMMON, "augment", *own_settings),
        **row,
    )


def _chain(name: str, *own_settings: str, **row: Any) -> Kind:
    return Kind(
        name=name,
        fitter=f"baselines.{name}:fit_{name}",
        scorer="chain",
        settings=(*_COMMON, "augment", *own_settings),
        compared_by_default=True,
        consults_columns=False,
        **row,
    )


def _network(
    name: str, encoder: Encoder, *own_settings: str, scorer: str = "neural", **row: Any
) -> Kind:
    return Kind(
        name=name,
        fitter="neural.fitter:fit_network",
        scorer=scorer,
        settings=(*_NETWORK, *own_settings),
        is_neural=True,
        encoder=encoder,
        **row,
    )


def _windowed(name: str, *, convolutional: bool, **row: Any) -> Kind:
    encoder = Encoder("window:WindowEncoder", {"convolutional": convolutional})
    return _network(name, encoder, "layers", "window", effort=2, **row)


def _recurrent(name: str, cell: str, *, directions: int, **row: Any) -> Kind:
    encoder = Encoder("recurrent:RecurrentEncoder", {"cell": cell, "directions": directions})
    # The review layer looks both ways, which a one-way kind must not.
    review = ("review_size", "review_below", "window") if directions == 2 else ()
    return _network(name, encoder, "layers", *review, effort=2 + directions, **row)


_ROWS = (
    _linear(
        "most-frequent", "fit_most_frequent", defaults={"augment": 0.0}, compared_by_default=True
    ),
    _linear("nb", "fit_bayes", *_VECTORS, "smoothing", compared_by_default=True),
    _linear(
        "logreg",
        "fit_logreg",
        *(*_VECTORS, "cost", "epochs"),
        defaults={"cost": 3.0},
        compared_by_default=True,
    ),
    _linear("svm", "fit_svm", *_VECTORS, "cost", "hinge", "kernel", compared_by_default=True),
    Kind(
        name="knn",
        fitter="baselines.knn:fit_knn",
        scorer="knn",
        settings=(*_COMMON, *_VECTORS, "neighbors"),
        effort=0,
        compared_by_default=True,
    ),
    _linear("perceptron", "fit_perceptron", *_VECTORS, "epochs", defaults={"epochs": 10}),
    _chain("hmm", effort=0),
    _chain(
        "crf", "cost", "iterations", defaults={"cost": 10.0}, effort=2, most_tags_by_default=100
    ),
    _windowed(
        "mlp",
        convolutional=False,
        defaults={"hidden_size": 256, "activation": "gelu"},
        compared_by_default=True,
    ),
    _windowed(
        "cnn",
        convolutional=True,
        defaults={"hidden_size": 192, "layers": 2, "window": 1, "activation": "gelu"},
    ),
    _recurrent("rnn", "rnn", directions=1, compared_by_default=True),
    _recurrent("birnn", "rnn", directions=2, compared_by_default=True),
    _recurrent("lstm", "lstm", directions=1, compared_by_default=True),
    _recurrent("bilstm", "lstm", directions=2, compared_by_default=True),
    _recurrent("gru", "gru", directions=1),
    _recurrent("bigru", "gru", directions=2),
    _network(
        "biscan",
        Encoder("scan:ScanEncoder", {}),
        *("window", "dense_size"),
        scorer="scan",
        defaults={"hidden_size": 48, "activation": "gelu"},
        effort=2,
    ),
    Kind(
        name="transformer",
        fitter="neural.fitter:fit_transformer",
        scorer="transformer",
        settings=(*_LOOP, "encoder", "encoder_layers", "frozen_layers"),
        defaults={
            "updates": 600,
            "batch_size": 512,
            "learning_rate": 8e-5,
            "dropout": 0.1,
            "weight_decay": 0.01,
            "augment": 0.08,
        },
        is_neural=True,
        effort=9,
    ),
)
KINDS = {kind.name: kind for kind in _ROWS}
DEFAULT_KIND = "bilstm"


def kind_named(name: str) -> Kind:
    if not isinstance(name, str) or name not in KINDS:
        raise UsageError(f"Unknown kind {name!r}. Choose from: {', '.join(KINDS)}.")
    return KINDS[name]
