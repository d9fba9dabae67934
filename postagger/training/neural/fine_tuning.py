"""Starting from a saved model, for `--from`."""

from collections import Counter

import numpy as np
import torch

from postagger.embeddings.reading import model_vectors
from postagger.features.spelling import Spelling
from postagger.features.words import Vocabulary
from postagger.model.file import ModelFile, damaged
from postagger.training.export.builder import read_weights
from postagger.training.networks.embedder import WordTable
from postagger.training.networks.tagger import TaggerNetwork


def inherited_words(base: ModelFile, counts: Counter[str]) -> WordTable:
    """The model's words with their embeddings, then the corpus's new ones."""
    words, matrix = model_vectors(base)
    known = set(words)
    new = [word for word, _ in counts.most_common() if word not in known]
    # A new word starts where the model had it: at its twin in another case, or at zero.
    rows = Vocabulary.of(words).rows(Spelling(new))[:, 0]
    vectors = np.concatenate([matrix, matrix[rows - 1] * (rows > 0)[:, None]])
    return WordTable(words + new, counts, vectors, base.array("affixes"))


@torch.no_grad()
def inherit_weights(network: TaggerNetwork, base: ModelFile) -> None:
    """Copy every weight. New tags come last in a head, and keep their fresh rows."""
    parameters = dict(network.named_parameters())
    try:
        for member, data in base.members.items():
            if member.endswith(".onnx"):
                for name, array in read_weights(data).items():
                    if name in parameters:
                        parameters[name][: len(array)] = torch.from_numpy(array)
    except (ValueError, RuntimeError, KeyError) as error:
        raise damaged(base.name) from error
