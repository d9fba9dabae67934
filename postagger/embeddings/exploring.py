"""Neighbours and analogies among word vectors."""

from collections.abc import Sequence

import numpy as np

from postagger.embeddings.reading import Vectors, read_vectors
from postagger.errors import PostaggerError, quoted
from postagger.features.spelling import Spelling
from postagger.features.words import Vocabulary
from postagger.forms import fold_case, plain_form
from postagger.io.inputs import PathLike


def find_words(path: PathLike, words: Sequence[str], limit: int) -> tuple[Vectors, list[int]]:
    vectors = read_vectors(path, limit, {fold_case(plain_form(word)) for word in words})
    if not words:
        return vectors, []
    rows = Vocabulary.of(vectors.words).rows(Spelling(words))[:, 0]
    for word, row in zip(words, rows, strict=True):
        if not row:
            raise PostaggerError(f"{path} has no vector for {quoted(word)}.")
    return vectors, [int(row) - 1 for row in rows]


def nearest(
    path: PathLike, plus: Sequence[str], minus: Sequence[str], count: int, limit: int
) -> list[tuple[str, float]]:
    """The words closest by cosine to the sum of some words less others, which are left out."""
    from gensim.models import KeyedVectors

    vectors, rows = find_words(path, [*plus, *minus], limit)
    index = KeyedVectors(vectors.matrix.shape[1])
    index.add_vectors(vectors.words, vectors.matrix + np.float32(1e-12))
    keys = [vectors.words[row] for row in rows]
    # In an analogy, `King` is no better an answer than `king`.
    given = set(map(fold_case, keys)) if minus else set()
    found = index.most_similar(keys[: len(plus)], keys[len(plus) :], topn=count + 4 * len(given))
    return [(word, float(cosine)) for word, cosine in found if fold_case(word) not in given][:count]
