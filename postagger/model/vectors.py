"""The word embeddings and piece vectors that a model holds."""

import numpy as np

from postagger.errors import PostaggerError
from postagger.features.pieces import PieceTable
from postagger.features.short_vectors import ListedVectors, ProjectedPieces, ShortVectors
from postagger.features.words import Vocabulary
from postagger.model.file import ModelFile
from postagger.model.members import Members, pack
from postagger.model.schema import BaselineStructure, VectorStructure


class WordRows:
    """A network's table of embeddings, which is stored in bytes with a scale for each row."""

    def __init__(self, model: ModelFile) -> None:
        self._bytes = model.array("word_vectors")
        self._scales = model.array("word_scales").astype(np.float32)

    def take(self, rows: np.ndarray) -> np.ndarray:
        vectors: np.ndarray = self._bytes.take(rows, axis=0).astype(np.float32)
        vectors *= self._scales.take(rows)[..., None]
        return vectors


def word_embeddings(model: ModelFile) -> tuple[list[str], np.ndarray]:
    """Its words, with an empty string for each that it knows only by a hash, and their rows."""
    if "words.txt" not in model.members:
        raise PostaggerError(
            f"{model.name} is a {model.manifest.kind} model: it has no word vectors."
        )
    with model.reading():
        words = model.words("words")
        return words, WordRows(model).take(np.arange(1, len(words) + 1))


def pack_pieces(table: PieceTable, structure: VectorStructure) -> Members:
    structure.pieces = "cased" if table.cased else "uncased"
    return pack(piece_keys=table.keys, piece_costs=table.costs, piece_vectors=table.vectors)


def piece_vectors(model: ModelFile) -> PieceTable | None:
    with model.reading():
        if not (sort := model.structure(VectorStructure).pieces):
            return None
        keys, costs, vectors = (model.array(f"piece_{x}") for x in ("keys", "costs", "vectors"))
        return PieceTable(keys, costs, vectors, cased=sort == "cased")


def pack_vocabulary(vocabulary: Vocabulary) -> Members:
    return pack(word_keys=vocabulary.index.keys, word_rows=vocabulary.table)


def vocabulary_of(model: ModelFile) -> Vocabulary:
    return Vocabulary(model.array("word_keys"), model.array("word_rows"))


def pack_short_vectors(vectors: ShortVectors, structure: BaselineStructure) -> Members:
    structure.vectors = True
    if isinstance(vectors, ProjectedPieces):
        return pack_pieces(vectors.pieces, structure) | pack(projection=vectors.projection)
    return pack_vocabulary(vectors.vocabulary) | pack(short_vectors=vectors.rows)


def short_vectors(model: ModelFile) -> ShortVectors | None:
    if not model.structure(BaselineStructure).vectors:
        return None
    if pieces := piece_vectors(model):
        return ProjectedPieces(pieces, model.array("projection"))
    return ListedVectors(vocabulary_of(model), model.array("short_vectors"))
