"""A network's vocabulary: the corpus's words, then the commonest words that have a vector."""

from collections import Counter

import numpy as np

from postagger.errors import PostaggerError
from postagger.features.spelling import Spelling
from postagger.features.words import Vocabulary
from postagger.forms import fold_case, plain_forms
from postagger.training.job import Job
from postagger.training.networks.embedder import WordTable


def build_word_table(job: Job, counts: Counter[str]) -> tuple[WordTable, float | None]:
    """The table, and the share of the corpus's running words that have a vector."""
    words = [word for word, _ in counts.most_common()]
    settings = job.settings
    if not settings.embeddings:
        return WordTable(words, counts), None

    from postagger.embeddings.building import METHODS, VectorSettings, build_vectors
    from postagger.embeddings.reading import read_vectors

    if settings.embeddings in METHODS:
        options = VectorSettings(settings.embeddings, min_count=1, epochs=15, seed=settings.seed)
        found = build_vectors(lambda: (plain_forms(each.forms) for each in job.train), options)
    else:
        wanted = set(map(fold_case, words))
        found = read_vectors(settings.embeddings, limit=settings.max_vectors, wanted=wanted)
    spelled = plain_forms(found.words)
    words += [word for word in dict.fromkeys(spelled[: settings.max_vectors]) if word not in counts]
    rows = Vocabulary.of(spelled).rows(Spelling(words))[:, 0]
    seen = Counter(form for sentence in job.train for form in plain_forms(sentence.forms))
    covered = sum(seen[word] for word, row in zip(words, rows.tolist(), strict=True) if row)
    if not covered:
        raise PostaggerError(f"{settings.embeddings} has a vector for no word of the corpus.")

    # Files differ in scale, and lengths mostly tell of frequency: keep only the directions.
    vectors = found.matrix[rows - 1]
    vectors -= vectors[rows > 0].mean(0)
    vectors *= 4 / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    vectors[rows == 0] = 0
    return WordTable(words, counts, vectors), covered / seen.total()
