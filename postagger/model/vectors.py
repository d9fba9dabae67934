"""The word embeddings that a model holds."""

import numpy as np

from postagger.errors import PostaggerError
from postagger.model.file import ModelFile


def word_embeddings(model: ModelFile) -> tuple[list[str], np.ndarray]:
    """Its words, with an empty string for each that it knows only by a hash, and their rows."""
    if "words.txt" not in model.members:
        raise PostaggerError(
            f"{model.name} is a {model.manifest.kind} model: it has no word vectors."
        )
    with model.reading():
        matrix = model.array("word_vectors") * model.array("word_scales")[:, None]
        return model.words("words"), matrix[1:]
