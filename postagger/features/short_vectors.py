"""For the baselines: the few directions of a form's pretrained vector that tell of its tags."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from postagger.features.hashing import scramble
from postagger.features.pieces import PieceTable
from postagger.features.spelling import ATTRIBUTES, Spelling
from postagger.features.words import Vocabulary

# Each direction has a deviation of 1 among the corpus's words, and a byte counts such steps.
STEP = np.float32(1 / 16)


@dataclass
class ListedVectors:
    vocabulary: Vocabulary
    rows: np.ndarray  # [words + 1, size], in bytes. The first, of zeros, is for an unknown word.

    def embed(self, spelling: Spelling) -> np.ndarray:
        return self.rows.take(self.vocabulary.rows(spelling)[:, 0], axis=0) * STEP


@dataclass
class ProjectedPieces:
    pieces: PieceTable
    projection: np.ndarray  # [the pieces' width, size]

    def embed(self, spelling: Spelling) -> np.ndarray:
        return row_products(self.pieces.embed(spelling.forms), self.projection)


ShortVectors = ListedVectors | ProjectedPieces


@dataclass
class Describer:
    """What a linear model is told of each form. With vectors, that includes its nearest centre."""

    vectors: ShortVectors | None = None
    centres: np.ndarray | None = None  # [clusters, size]

    @property
    def attributes(self) -> tuple[str, ...]:
        return ATTRIBUTES if self.vectors is None else (*ATTRIBUTES, "cluster")

    def describe(self, forms: Sequence[str]) -> list[np.ndarray]:
        """The hashes of their attributes, and their vectors, which may be of no width."""
        hashes = (spelling := Spelling(forms)).attributes()
        if self.vectors is None or self.centres is None:
            return [hashes, np.zeros((len(forms), 0), np.float32)]
        vectors = self.vectors.embed(spelling)
        distances = np.square(self.centres).sum(1) - 2 * row_products(vectors, self.centres.T)
        clusters = np.where(vectors.any(1), distances.argmin(1), len(self.centres))
        return [np.column_stack([hashes, scramble(clusters)]), vectors]


def row_products(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`rows @ matrix`, without BLAS, whose rounding for one row depends on how many there are."""
    return np.einsum("ri,io->ro", rows, matrix)
