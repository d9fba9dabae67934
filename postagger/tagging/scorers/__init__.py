"""What every kind of model comes down to, and the table of those that exist."""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import NamedTuple, Protocol

import numpy as np

from postagger.errors import naming_missing_packages
from postagger.features.batch import Batch
from postagger.model.file import ModelFile

# By name, so that a model imports only the libraries that it needs.
SCORERS = {
    "neural": "postagger.tagging.scorers.neural:NeuralScorer",
    "scan": "postagger.tagging.scorers.scan:ScanScorer",
    "linear": "postagger.tagging.scorers.linear:LinearScorer",
    "chain": "postagger.tagging.scorers.chain:ChainScorer",
    "knn": "postagger.tagging.scorers.knn:NeighborScorer",
    "transformer": "postagger.tagging.scorers.transformer:TransformerScorer",
}


# Gives a column's [cases, tags] of log-probabilities, up to a scale and a shift. It takes the
# places of some of the cases, or None for all.
ScoreOf = Callable[[str, np.ndarray | None], np.ndarray]


class Reading(NamedTuple):
    """What a scorer made of a batch. A case is a word, or several that are known to score alike."""

    score_of: ScoreOf
    form_of_case: np.ndarray  # numbers of the batch's forms
    case_of_word: np.ndarray | None = None  # None if each word is a case
    # Whether it still holds after the scorer's next reading, and is small enough to keep.
    lasts: bool = False


class Scorer(Protocol):
    def read(self, batch: Batch) -> Reading:
        """The batch has at least one word."""


def load_scorer(model: ModelFile, columns: Sequence[str], consulted: Sequence[str]) -> Scorer:
    """`columns` will be scored for all words, and the `consulted` ones for a few."""
    with naming_missing_packages():
        scorer: Scorer = resolve_name(SCORERS[model.manifest.scorer])(model, columns, consulted)
    return scorer
