"""Running the embedder that all networks but `transformer` share."""

import numpy as np

from postagger.features.hashing import KeyIndex
from postagger.features.spelling import Spelling
from postagger.features.words import form_inputs
from postagger.model.file import ModelFile
from postagger.model.schema import NetworkStructure
from postagger.model.vectors import WordRows, piece_vectors, vocabulary_of
from postagger.tagging.scorers.runtime import load_graph


class FormEncoder:
    def __init__(self, model: ModelFile) -> None:
        self._with_characters = model.structure(NetworkStructure).characters
        self._vocabulary = vocabulary_of(model)
        self._vectors = WordRows(model)
        self._affixes = KeyIndex(model.array("affixes"))
        self._pieces = piece_vectors(model)
        self._graph = load_graph(model, "form")

    def encode(self, spelling: Spelling) -> list[np.ndarray]:
        """All that the network works out from each form alone."""
        words, *rest = form_inputs(spelling, self._vocabulary, self._affixes, self._with_characters)
        rest.append(self._pieces.embed(spelling.forms) if self._pieces else None)
        return self._graph(self._vectors.take(words), *(each for each in rest if each is not None))
