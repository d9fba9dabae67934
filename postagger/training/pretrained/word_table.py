"""A model's vocabulary: the corpus's words, then the commonest words that have a vector."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from postagger.errors import PostaggerError
from postagger.features.pieces import PieceTable
from postagger.features.spelling import Spelling
from postagger.features.words import Vocabulary, word_hashes
from postagger.forms import fold_case, plain_forms
from postagger.identifiers import looks_like_identifier
from postagger.io.notices import log
from postagger.settings import encoder_named
from postagger.training.job import Job
from postagger.training.privacy import RARE_BELOW


@dataclass
class WordTable:
    """The words that a model knows, with what is known of each before training."""

    # An empty string stands for a word that an earlier model knows only by its hash.
    words: list[str]
    vocabulary: Vocabulary
    counts: Counter[str]
    # The words that the saved model may spell out.
    readable: Collection[str]
    vectors: np.ndarray | None = None  # [words, any width]
    # The share of the corpus's running words that have a pretrained vector.
    coverage: float | None = None
    # An earlier model's affixes. The vectors are then its word embeddings, and need no projection.
    inherited_affixes: np.ndarray | None = None
    pieces: PieceTable | None = None


def words_to_learn(counts: Counter[str]) -> list[str]:
    """Commonest first, and no identifier. Ties go by hash, so that the order tells nothing."""
    words = [word for word in counts if not looks_like_identifier(word)] or [" "]
    order = np.lexsort((word_hashes(words)[:, 0], np.array([-counts[word] for word in words])))
    return [words[index] for index in order]


def build_word_table(job: Job, counts: Counter[str]) -> WordTable:
    table = _word_table(job, counts)
    if table.coverage is not None:
        log.info("Vectors cover %.1f%% of the corpus's words.", 100 * table.coverage)
    return table


def _word_table(job: Job, counts: Counter[str]) -> WordTable:
    settings = job.settings
    words = words_to_learn(counts)[: settings.max_words or None]
    readable = {word for word in words if counts[word] >= RARE_BELOW}
    if not settings.embeddings:
        return WordTable(words, Vocabulary.of(words), counts, readable)
    if encoder := encoder_named(settings.embeddings):
        from postagger.training.pretrained.pieces import piece_table

        pieces, coverage = piece_table(encoder, counts)
        vocabulary = Vocabulary.of(words)
        return WordTable(words, vocabulary, counts, readable, coverage=coverage, pieces=pieces)

    from postagger.embeddings.building import METHODS, VectorSettings, build_vectors
    from postagger.embeddings.reading import read_vectors

    if settings.embeddings in METHODS:
        options = VectorSettings(settings.embeddings, min_count=1, seed=settings.seed)
        found = build_vectors(lambda: (plain_forms(each.forms) for each in job.train), options)
        spelled = found.words
    else:
        wanted = set(map(fold_case, words))
        found = read_vectors(settings.embeddings, limit=settings.max_vectors, wanted=wanted)
        spelled = plain_forms(found.words)
        public = [w for w in spelled[: settings.max_vectors] if not looks_like_identifier(w)]
        words = list(dict.fromkeys([*words, *public]))
        readable.update(public)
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
    return WordTable(words, Vocabulary.of(words), counts, readable, vectors, covered / seen.total())
