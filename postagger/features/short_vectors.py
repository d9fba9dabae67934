"""For the baselines: the few directions of a form's pretrained vector that tell of its tags."""

from dataclasses import dataclass

import numpy as np

from postagger.features.pieces import PieceTable
from postagger.features.spelling import Spelling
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


def row_products(rows: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """`rows @ matrix`, without BLAS, whose rounding for one row depends on how many there are."""
    return np.einsum("ri,io->ro", rows, matrix)
