"""What every kind of model comes down to, and the table of those that exist."""

from collections.abc import Sequence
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


class Scorer(Protocol):
    def scores(self, forms: Sequence[str], lengths: np.ndarray) -> dict[str, np.ndarray]:
        """For each column, [words, tags] of log-probabilities up to a scale and a shift.

        `forms` holds sentences end to end, and no length is zero.
        """


def load_scorer(model: ModelFile, columns: Sequence[str]) -> Scorer:
    with naming_missing_packages():
        scorer: Scorer = resolve_name(SCORERS[model.manifest.scorer])(model, columns)
    return scorer
