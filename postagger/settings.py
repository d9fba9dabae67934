"""Every training setting: its type, range, default and meaning."""

import difflib
import tomllib
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta

from postagger.errors import PostaggerError, UsageError, does_not_apply
from postagger.io.inputs import PathLike, Source, read_text
from postagger.kinds import KINDS, Kind

Activation = Literal["sigmoid", "tanh", "relu", "leaky-relu", "elu", "prelu", "gelu", "swish"]
Optimizer = Literal["sgd", "momentum", "adagrad", "adam", "adamw"]
Size = Annotated[int, Meta(ge=1, le=4096)]
SizeOrOff = Annotated[int, Meta(ge=0, le=4096)]
Count = Annotated[int, Meta(ge=1)]
CountOrOff = Annotated[int, Meta(ge=0)]
Share = Annotated[float, Meta(ge=0, lt=1)]
Positive = Annotated[float, Meta(gt=0, le=1e9)]
NotNegative = Annotated[float, Meta(ge=0, le=1e9)]

HUGGING_FACE = "hf:"


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """The defaults here are `bilstm`'s. A kind's row says where its own differ."""

    seed: Annotated[int, Meta(ge=0, lt=2**31), "Data", "Seed of every random choice."] = 1
    holdout: Annotated[Share, "Data", "Share held out for a missing dev set; 0 for none."] = 0.1
    augment: Annotated[Share, "Data", "Share of sentences recased or cut of their stop."] = 0.06
    licence: Annotated[str, "Data", "Licence to record in the model."] = ""

    embeddings: Annotated[str, "Words", "A vector file, hf:ENCODER, word2vec or fasttext."] = ""
    tune_embeddings: Annotated[bool, "Words", "Fine-tune the vectors, not freeze them."] = False
    max_vectors: Annotated[Count, "Words", "Vectors kept beyond the corpus's words."] = 100_000
    max_words: Annotated[CountOrOff, "Words", "Most words that learn an embedding; 0: all."] = 0
    max_text_words: Annotated[CountOrOff, "Words", "Embeddings for a teacher's text."] = 40_000
    word_size: Annotated[Size, "Words", "Width of a word's embedding."] = 64
    affix_size: Annotated[Size, "Words", "Width of the affix and shape embeddings."] = 48
    max_affixes: Annotated[Count, "Words", "Affixes and shapes that get an embedding."] = 16_384
    char_filters: Annotated[SizeOrOff, "Words", "Filters of the character CNN; 0 for none."] = 96
    form_size: Annotated[Size, "Words", "Width of the encoded form."] = 160
    form_layers: Annotated[Count, Meta(le=8), "Words", "Dense layers that encode a form."] = 1

    hidden_size: Annotated[Size, "Network", "Units in a context layer, each way."] = 128
    layers: Annotated[Count, Meta(le=16), "Network", "Context layers."] = 1
    window: Annotated[Count, Meta(le=8), "Network", "Words that a window has on each side."] = 2
    dense_size: Annotated[Size, "Network", "biscan: units that read the scan and window."] = 128
    review_size: Annotated[SizeOrOff, "Network", "Units that review doubtful words; 0: none."] = 0
    review_below: Annotated[Share, "Network", "Probability under which a word is doubtful."] = 0.95
    activation: Annotated[Activation, "Network", "Activation of the dense layers."] = "tanh"
    encoder: Annotated[str, "Network", "Transformer: a Hugging Face name or a folder."] = (
        "FacebookAI/roberta-base"
    )
    encoder_layers: Annotated[SizeOrOff, "Network", "Transformer layers kept; 0 for all."] = 0
    frozen_layers: Annotated[SizeOrOff, "Network", "Lowest transformer layers left untuned."] = 0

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
    least_text: Annotated[CountOrOff, "Loop", "With a teacher: make up text to this size."] = 0

    smoothing: Annotated[Positive, "Baselines", "nb: Laplace smoothing."] = 0.1
    cost: Annotated[Positive, "Baselines", "logreg, svm, crf: inverse regularisation."] = 0.1
    hinge: Annotated[
        Literal["one-vs-rest", "multiclass"], "Baselines", "svm: which hinge loss."
    ] = "one-vs-rest"
    kernel: Annotated[
        Literal["linear", "quadratic"], "Baselines", "svm: quadratic hashes pairs of features."
    ] = "linear"
    iterations: Annotated[Count, "Baselines", "crf: most steps of L-BFGS."] = 120
    neighbors: Annotated[Size, "Baselines", "knn: neighbours that vote."] = 15


# What a saved network's weights depend on. A model that does not record one of these is taken to
# have the default, so the default of a new one must describe the networks that exist.
SHAPE_SETTINGS = (
    *("word_size", "affix_size", "char_filters", "form_size", "form_layers"),
    *("hidden_size", "layers", "window", "dense_size", "review_size", "activation"),
)


def encoder_named(given: str) -> str:
    """The Hugging Face name or folder in `hf:NAME`. Anything else names none."""
    return given.removeprefix(HUGGING_FACE) if given.startswith(HUGGING_FACE) else ""


class Circumstances(NamedTuple):
    """What a run has, besides its kind and settings, that decides whether a setting applies."""

    has_teacher: bool = False
    has_dev_set: bool = False
    fine_tuning: bool = False


class _Need(NamedTuple):
    is_met: Callable[[Kind, Settings, Circumstances], object]
    otherwise: str


_VECTORS = _Need(
    lambda kind, chosen, run: chosen.embeddings and not encoder_named(chosen.embeddings),
    "it needs --embeddings with vectors for whole words",
)
_TEACHER = _Need(lambda kind, chosen, run: run.has_teacher, "it needs --teacher")
_NEW_NETWORK = _Need(lambda kind, chosen, run: not run.fine_tuning, "--from keeps the model's own")
# Settings that a kind has, but that take effect only together with something else.
_NEEDS = {
    "holdout": _Need(lambda kind, chosen, run: not run.has_dev_set, "there is a dev set"),
    "embeddings": _NEW_NETWORK,
    "max_affixes": _NEW_NETWORK,
    "max_words": _NEW_NETWORK,
    "tune_embeddings": _VECTORS,
    "max_vectors": _VECTORS,
    "window": _Need(
        lambda kind, chosen, run: chosen.review_size or "review_size" not in kind.settings,
        "in a recurrent kind it needs --review-size",
    ),
    "review_below": _Need(lambda kind, chosen, run: chosen.review_size, "it needs --review-size"),
    "updates": _Need(lambda kind, chosen, run: not chosen.epochs, "--epochs sets the length"),
    "patience": _Need(
        lambda kind, chosen, run: run.has_dev_set or chosen.holdout, "it needs a dev set"
    ),
    **dict.fromkeys(("gold_repeats", "least_text", "max_text_words"), _TEACHER),
}


class Request:
    """The settings that a user asked for: in a config file, and as flags or keywords."""

    def __init__(
        self, config: PathLike | None = None, flags: Mapping[str, Any] | None = None
    ) -> None:
        self.flags = _checked(flags or {})
        # The file's top level, and its table for each kind.
        self._shared: dict[str, Any] = {}
        self._tables: dict[str, dict[str, Any]] = {}
        if config is not None:
            try:
                self._read(config)
            except (tomllib.TOMLDecodeError, UsageError) as error:
                raise PostaggerError(f"{config}: {error}") from None

    def _read(self, config: PathLike) -> None:
        document = tomllib.loads("".join(read_text(Source.of(config))))
        for kind in KINDS.values():
            if isinstance(document.get(kind.name), dict):
                table = self._tables[kind.name] = _checked(document.pop(kind.name))
                if foreign := [name for name in table if name not in kind.settings]:
                    raise does_not_apply(foreign[0], f"{kind.name} has no such setting")
        self._shared = _checked(document)

    def resolve(self, kind: Kind, inherited: Mapping[str, Any] | None = None) -> Settings:
        """Layer the kind's defaults, a base model's, the config file and then the flags."""
        asked = self._shared | self._tables.get(kind.name, {}) | self.flags
        own = {name: value for name, value in asked.items() if name in kind.settings}
        return msgspec.convert({**kind.defaults, **(inherited or {}), **own}, Settings)

    def table(self, kind: Kind) -> dict[str, Any]:
        """What the config file sets for this kind alone."""
        return self._tables.get(kind.name, {})

    def check_effect(
        self, chosen: Mapping[str, Sequence[Settings]], run: Circumstances
    ) -> list[str]:
        """Refuse a flag that takes effect in none of the chosen kinds, however they are set.

        Returns a sentence for each other setting that some of them do not use. A config file may
        serve many runs, so its settings are named there and not refused.
        """
        remarks = []
        in_tables = {name for kind in chosen for name in self._tables.get(kind, ())}
        for name in dict.fromkeys([*self.flags, *self._shared, *sorted(in_tables)]):
            asked = {
                kind: (self._shared | self._tables.get(kind, {}) | self.flags).get(name)
                for kind in chosen
            }
            # To switch off what a kind does not have is to get what was asked for.
            reasons = {}
            for kind in filter(asked.get, chosen):
                found = [why_unused(name, KINDS[kind], each, run) for each in chosen[kind]]
                if all(found):
                    reasons[kind] = str(found[0])
            if name in self.flags and reasons and len(reasons) == len(chosen):
                raise does_not_apply(flag_of(name), "; ".join(dict.fromkeys(reasons.values())))
            if reasons:
                remarks.append(f"The {name} setting is not used by {', '.join(reasons)}.")
        return remarks


def why_unused(name: str, kind: Kind, chosen: Settings, run: Circumstances) -> str | None:
    """The reason why a setting has no effect on this run, or None if it has one."""
    if name not in kind.settings:
        users = [each.name for each in KINDS.values() if name in each.settings]
        return f"it is for {', '.join(users)}"
    need = _NEEDS.get(name)
    return None if need is None or need.is_met(kind, chosen, run) else need.otherwise


def settings_in_effect(kind: Kind, chosen: Settings, run: Circumstances) -> dict[str, Any]:
    """What a model records. As the kind's table in a config file, it repeats the run."""
    values = msgspec.structs.asdict(chosen)
    return {name: values[name] for name in values if not why_unused(name, kind, chosen, run)}


def flag_of(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def parse_setting(name: str, value: Any) -> Any:
    """The value in the setting's own type. It may be given as text."""
    return getattr(_converted(_checked_names({name: value}), strict=False), name)


def _checked(given: Mapping[str, Any]) -> dict[str, Any]:
    _converted(values := _checked_names(given), strict=True)
    return values


def _checked_names(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that have a value, under the names of their fields."""
    values = {
        name.replace("-", "_"): str(value) if hasattr(value, "__fspath__") else value
        for name, value in given.items()
        if value is not None
    }
    for name in values:
        if name not in Settings.__struct_fields__:
            close = difflib.get_close_matches(name, Settings.__struct_fields__, 1)
            hint = f"Did you mean {close[0]}?" if close else "See `postagger train --help`."
            raise UsageError(f"Unknown setting {name!r}. {hint}")
    return values


def _converted(values: Mapping[str, Any], *, strict: bool) -> Settings:
    try:
        return msgspec.convert(values, Settings, strict=strict)
    except msgspec.ValidationError as error:
        raise UsageError(f"Bad setting: {str(error).replace('$.', '')}.") from None
