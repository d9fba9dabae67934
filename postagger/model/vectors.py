"""The word embeddings and piece vectors that a model holds."""

import numpy as np

from postagger.errors import PostaggerError
from postagger.features.pieces import PieceTable
from postagger.model.file import ModelFile
from postagger.model.members import Members, pack
from postagger.model.schema import NetworkStructure


def word_embeddings(model: ModelFile) -> tuple[list[str], np.ndarray]:
    """Its words, with an empty string for each that it knows only by a hash, and their rows."""
    if "words.txt" not in model.members:
        raise PostaggerError(
            f"{model.name} is a {model.manifest.kind} model: it has no word vectors."
        )
    with model.reading():
        matrix = model.array("word_vectors") * model.array("word_scales")[:, None]
        return model.words("words"), matrix[1:]


def pack_pieces(table: PieceTable, structure: NetworkStructure) -> Members:
    structure.pieces = "cased" if table.cased else "uncased"
    return pack(piece_keys=table.keys, piece_costs=table.costs, piece_vectors=table.vectors)


def piece_vectors(model: ModelFile) -> PieceTable | None:
    with model.reading():
        if not (sort := model.structure(NetworkStructure).pieces):
            return None
        keys, costs, vectors = (model.array(f"piece_{x}") for x in ("keys", "costs", "vectors"))
        return PieceTable(keys, costs, vectors, cased=sort == "cased")
