"""Part-of-speech tagging: train, compare and run taggers on a CPU."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from postagger.errors import PostaggerError, UsageError, naming_missing_packages

if TYPE_CHECKING:
    from postagger.corpus.reading import read_corpus
    from postagger.evaluation.evaluate import evaluate
    from postagger.experiments.audit import audit
    from postagger.experiments.compare import compare
    from postagger.sentence import Sentence, Word
    from postagger.tagging.tagger import Tagger, load
    from postagger.training.train import train

__version__ = "0.2.0"
__all__ = [
    "PostaggerError",
    "Sentence",
    "Tagger",
    "UsageError",
    "Word",
    "audit",
    "compare",
    "evaluate",
    "load",
    "read_corpus",
    "train",
]

# Unless this is set before its import, ONNX Runtime records its use and reports it to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Loaded on first use, so that tagging never pays for importing the training libraries.
_HOMES = {
    "Sentence": "sentence",
    "Tagger": "tagging.tagger",
    "Word": "sentence",
    "audit": "experiments.audit",
    "compare": "experiments.compare",
    "evaluate": "evaluation.evaluate",
    "load": "tagging.tagger",
    "read_corpus": "corpus.reading",
    "train": "training.train",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'postagger' has no attribute {name!r}")
    with naming_missing_packages():
        return getattr(import_module(f"postagger.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
