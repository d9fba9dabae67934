"""Scoring with weights over window features: most-frequent, nb, logreg, svm and perceptron."""

from collections.abc import Sequence

import numpy as np

from postagger.features.cache import FormCache
from postagger.features.hashing import KeyIndex, Templates, neighbours
from postagger.features.spelling import ATTRIBUTES, Spelling
from postagger.model.file import ModelFile
from postagger.model.schema import LinearStructure

# The form that stands beyond each end of a sentence. No real word is empty.
EDGE = ""


def window_rows(
    cache: FormCache, forms: Sequence[str], lengths: np.ndarray, reach: int
) -> np.ndarray:
    """The cache rows of the words around each word, [words, 2 * reach + 1]."""
    return cache.rows([*forms, EDGE]).take(neighbours(lengths, reach))


class LinearScorer:
    """Features of a single word are summed once per form; only pairs are looked up per word."""

    def __init__(self, model: ModelFile, columns: Sequence[str]) -> None:
        templates = Templates(model.structure(LinearStructure).templates, ATTRIBUTES)
        described = list(zip(templates.names, templates.offsets, strict=True))
        self._reach = templates.reach
        self._singles = Templates([name for name, at in described if len(at) == 1], ATTRIBUTES)
        self._pairs = Templates([name for name, at in described if len(at) > 1], ATTRIBUTES)
        self._features = KeyIndex(model.array("features"))
        self._weights = {c: model.array(f"weights-{c}").astype(np.float32) for c in columns}
        self._biases = {column: model.array(f"bias-{column}") for column in columns}
        self._cache = FormCache(self._encode)

    def _encode(self, forms: list[str]) -> list[np.ndarray]:
        """The attributes, then for each column what the form adds from each place in a window."""
        attributes = Spelling(forms).attributes()
        everywhere = attributes[:, None].repeat(2 * self._singles.reach + 1, axis=1)
        found = self._features.find(self._singles.hash(everywhere)).T
        tables = [attributes]
        for weights in self._weights.values():
            sums = np.zeros((2 * self._reach + 1, len(forms), weights.shape[1]), np.float32)
            for (offset,), places in zip(self._singles.offsets, found, strict=True):
                sums[offset + self._reach] += weights.take(places, axis=0)
            tables += list(sums)
        return tables

    def scores(self, forms: Sequence[str], lengths: np.ndarray) -> dict[str, np.ndarray]:
        rows = window_rows(self._cache, forms, lengths, self._reach)
        attributes, *sums = self._cache.tables
        margin = self._reach - self._pairs.reach
        windows = attributes.take(rows[:, margin : rows.shape[1] - margin], axis=0)
        found = self._features.find(self._pairs.hash(windows)).T
        scores, tables = {}, iter(sums)
        for column, weights in self._weights.items():
            total = np.tile(self._biases[column], (len(forms), 1))
            for places in rows.T:
                total += next(tables).take(places, axis=0)
            for places in found:
                total += weights.take(places, axis=0)
            scores[column] = total
        return scores
