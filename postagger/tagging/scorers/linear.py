"""Scoring with weights over window features: most-frequent, nb, logreg, svm and perceptron."""

from collections.abc import Iterator, Sequence

import numpy as np

from postagger.batching import cut
from postagger.features.batch import Batch
from postagger.features.cache import FormCache
from postagger.features.hashing import KeyIndex, Templates, windows_of
from postagger.features.short_vectors import Describer, row_products
from postagger.model.file import ModelFile
from postagger.model.schema import LinearStructure
from postagger.model.vectors import short_vectors
from postagger.tagging.scorers import Reading

# The form that stands beyond each end of a sentence. No real word is empty.
EDGE = ""
# The places, around a word, whose vectors count.
VECTOR_OFFSETS = (-1, 0, 1)


def window_rows(cache: FormCache, batch: Batch, reach: int) -> np.ndarray:
    """The cache rows of the words around each word, [words, 2 * reach + 1]."""
    return cache.rows([*batch.forms, EDGE]).take(windows_of(batch.numbers, batch.lengths, reach))


class LinearScorer:
    """Features of a single word are summed once per form; only pairs are looked up per word."""

    def __init__(self, model: ModelFile, columns: Sequence[str], consulted: Sequence[str]) -> None:
        vectors = short_vectors(model)
        self._describer = Describer(vectors, model.array("centres") if vectors else None)
        known = self._describer.attributes
        templates = Templates(model.structure(LinearStructure).templates, known)
        described = list(zip(templates.names, templates.offsets, strict=True))
        self._reach = templates.reach
        self._singles = Templates([name for name, at in described if len(at) == 1], known)
        self._pairs = Templates([name for name, at in described if len(at) > 1], known)
        self._features = KeyIndex(model.array("features"))
        self._weights = {c: model.array(f"weights-{c}").astype(np.float32) for c in columns}
        self._templates = templates
        self._consulted = {column: model.array(f"weights-{column}") for column in consulted}
        self._biases = {c: model.array(f"bias-{c}") for c in (*columns, *consulted)}
        # [VECTOR_OFFSETS, size, tags]
        self._vector_weights = {
            column: model.array(f"vector_weights-{column}")
            for column in self._biases
            if f"vector_weights-{column}.npy" in model.members
        }
        self._cache = FormCache(self._encode)

    def _encode(self, forms: list[str]) -> list[np.ndarray]:
        """Attributes, vectors, and by column what the form adds from each place in a window."""
        attributes, vectors = self._describer.describe(forms)
        everywhere = attributes[:, None].repeat(2 * self._singles.reach + 1, axis=1)
        found = self._features.find(self._singles.hash(everywhere)).T
        tables = [attributes, vectors]
        for column, weights in self._weights.items():
            sums = np.zeros((2 * self._reach + 1, len(forms), weights.shape[1]), np.float32)
            for (offset,), places in zip(self._singles.offsets, found, strict=True):
                sums[offset + self._reach] += weights.take(places, axis=0)
            for place, own in self._by_place(column):
                sums[place] += row_products(vectors, own)
            tables += list(sums)
        return tables

    def _by_place(self, column: str) -> Iterator[tuple[int, np.ndarray]]:
        """The places in a window whose vectors count, each with its weights."""
        places = (offset + self._reach for offset in VECTOR_OFFSETS)
        return zip(places, self._vector_weights.get(column, ()), strict=False)

    def read(self, batch: Batch) -> Reading:
        rows = window_rows(self._cache, batch, self._reach)
        attributes, vectors, *sums = self._cache.tables
        sums_of = dict(
            zip(self._weights, cut(sums, [rows.shape[1]] * len(self._weights)), strict=True)
        )
        margin = self._reach - self._pairs.reach
        windows = attributes.take(rows[:, margin : rows.shape[1] - margin], axis=0)
        pairs = self._features.find(self._pairs.hash(windows)).T

        def score_of(column: str, words: np.ndarray | None) -> np.ndarray:
            total = np.tile(self._biases[column], (len(rows if words is None else words), 1))
            if words is None:
                for table, places in zip(sums_of[column], rows.T, strict=True):
                    total += table.take(places, axis=0)
                weights, found = self._weights[column], pairs
            else:  # to cache sums for so few words would not pay
                hashes = self._templates.hash(attributes.take(rows[words], axis=0))
                weights, found = self._consulted[column], self._features.find(hashes).T
                for place, own in self._by_place(column):
                    total += row_products(vectors.take(rows[words, place], axis=0), own)
            for places in found:
                total += weights.take(places, axis=0)
            return total

        return Reading(score_of, batch.numbers)
