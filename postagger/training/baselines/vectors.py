"""Pretrained vectors for a baseline, cut down to the directions that tell of tags."""

import warnings
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from postagger.features.short_vectors import STEP, ListedVectors, ProjectedPieces, ShortVectors
from postagger.features.spelling import Spelling
from postagger.forms import plain_forms
from postagger.model.members import Members
from postagger.model.schema import BaselineStructure
from postagger.model.vectors import pack_short_vectors
from postagger.tagging.numbering import tag_numbers
from postagger.training.job import Job, ScorerParts
from postagger.training.pretrained.word_table import build_word_table

_MOST_DIRECTIONS, _MOST_CLUSTERS, _FORMS_IN_A_CLUSTER = 32, 64, 30
# As many words as this, with vectors that tell nothing, keep a small corpus from being memorised.
_RIDGE_WORDS = 300


@dataclass
class Pretrained:
    vectors: ShortVectors | None = None
    coverage: float | None = None

    def parts(self, structure: BaselineStructure, members: Members) -> ScorerParts:
        """A baseline's own parts, with the vectors added."""
        if self.vectors is not None:
            members = members | pack_short_vectors(self.vectors, structure)
        return ScorerParts(structure, members, vector_coverage=self.coverage)


def pretrained_vectors(job: Job) -> Pretrained:
    if not job.settings.embeddings:
        return Pretrained()
    words = [form for sentence in job.train for form in plain_forms(sentence.forms)]
    counts = Counter(words)
    table, spelling = build_word_table(job, counts), Spelling(list(counts))
    numbers = {form: number for number, form in enumerate(counts)}
    uses = _tag_uses(job, np.array([numbers[word] for word in words]))
    if table.pieces is not None:
        projection = _telling_directions(table.pieces.embed(spelling.forms), uses)
        return Pretrained(ProjectedPieces(table.pieces, projection), table.coverage)
    assert table.vectors is not None
    whole = np.pad(table.vectors, ((1, 0), (0, 0)))
    projection = _telling_directions(whole[table.vocabulary.rows(spelling)[:, 0]], uses)
    rows = np.rint(whole @ projection / STEP).clip(-127, 127).astype(np.int8)
    return Pretrained(ListedVectors(table.vocabulary, rows), table.coverage)


def cluster_centres(job: Job, vectors: ShortVectors | None) -> np.ndarray | None:
    """By k-means over the corpus's forms, in which a common one counts for more."""
    if vectors is None:
        return None
    counts = Counter(form for sentence in job.train for form in sentence.forms)
    points, owners = np.unique(vectors.embed(Spelling(list(counts))), return_inverse=True, axis=0)
    size = min(_MOST_CLUSTERS, len(points) // _FORMS_IN_A_CLUSTER + 1)
    weights = np.bincount(owners, np.sqrt(list(counts.values())))
    return k_means(points, weights, n_clusters=size, random_state=job.settings.seed)


def k_means(points: np.ndarray, weights: np.ndarray | None, **options: Any) -> np.ndarray:
    """The centres. Where few points differ, some of the centres are the same."""
    quiet = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with quiet, threadpool_limits(1):  # more threads would add in no fixed order
        found = KMeans(**options).fit(points, sample_weight=weights)
    centres: np.ndarray = found.cluster_centers_.astype(np.float32)
    return centres


def _tag_uses(job: Job, forms: np.ndarray) -> sparse.csr_array:
    """[forms, the tags of all columns]: the share of each form's words that have each tag."""
    parts, shares = [], 1 / np.bincount(forms)[forms]
    for column, tags in job.tagsets.items():
        labels = tag_numbers(job.train, column, tags)
        known, shape = labels >= 0, (forms.max() + 1, len(tags))
        parts.append(sparse.csr_array((shares[known], (forms[known], labels[known])), shape))
    return sparse.hstack(parts, "csr")


def _telling_directions(vectors: np.ndarray, uses: sparse.csr_array) -> np.ndarray:
    """[width, size]: the directions along which the forms' vectors best predict their tags.

    This is canonical correlation, with each distinct form counted once. A linear model loses
    little by it, and trains on a tenth of the numbers.
    """
    centred = vectors - vectors.mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    ridge = variances.mean() * _RIDGE_WORDS / len(centred) + 1e-9
    whitening = axes / np.sqrt(variances.clip(0) + ridge)
    by_tag = (uses.T @ centred) @ whitening / np.sqrt(uses.sum(0) + 1)[:, None]
    directions = whitening @ np.linalg.svd(by_tag, full_matrices=False).Vh[:_MOST_DIRECTIONS].T
    return directions.astype(np.float32)
