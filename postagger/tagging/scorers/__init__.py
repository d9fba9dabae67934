"""What every kind of model comes down to, and the table of those that exist."""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Protocol

import numpy as np

from postagger.errors import naming_missing_packages
from postagger.model.file import ModelFile

# By name, so that a model imports only the libraries that it needs.
SCORERS = {
    "neural": "postagger.tagging.scorers.neural:NeuralScorer",
    "linear": "postagger.tagging.scorers.linear:LinearScorer",
    "knn": "postagger.tagging.scorers.knn:NeighborScorer",
    "transformer": "postagger.tagging.scorers.transformer:TransformerScorer",
}


# Gives a column's [words, tags] of log-probabilities, up to a scale and a shift. It takes the
# places of some of the words, or None for all.
ScoreOf = Callable[[str, np.ndarray | None], np.ndarray]


class Scorer(Protocol):
    def read(self, forms: Sequence[str], lengths: np.ndarray) -> ScoreOf:
        """`forms` holds sentences end to end, and no length is zero.

        The result holds until the next call.
        """


def load_scorer(model: ModelFile, columns: Sequence[str], consulted: Sequence[str]) -> Scorer:
    """`columns` will be scored for all words, and the `consulted` ones for a few."""
    with naming_missing_packages():
        scorer: Scorer = resolve_name(SCORERS[model.manifest.scorer])(model, columns, consulted)
    return scorer
