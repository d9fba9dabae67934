"""The `knn` baseline: training words as points, grouped in cells for approximate search."""

import numpy as np

from postagger.features.hashing import neighbours
from postagger.features.spelling import Spelling
from postagger.model.members import Members, pack
from postagger.model.schema import NeighborStructure
from postagger.tagging.scorers.cells import Points
from postagger.tagging.scorers.knn import LEVELS, REACH, points, profiles, vector_axes
from postagger.training.baselines.levels import Levels
from postagger.training.baselines.linear import labels_of, most_features
from postagger.training.baselines.vectors import k_means, pretrained_vectors
from postagger.training.examples import gold_examples
from postagger.training.job import Job, ScorerParts

_MOST_AXES = 24
_SAMPLED_FOR_EACH_CELL = 64
_SPELLING_LEVELS = slice(1, 5)


def fit_knn(job: Job) -> ScorerParts:
    examples = gold_examples(job.train, job.tagsets)
    levels = Levels(examples, LEVELS, _SPELLING_LEVELS, most_features(job.tagsets))
    words, windows = len(levels.features), neighbours(levels.batch.lengths, REACH)
    pretrained = pretrained_vectors(job)
    more = vector_axes(pretrained.vectors, Spelling(levels.batch.forms))[levels.batch.numbers]

    members = pack(features=levels.keys)
    for (column, tags), labels in zip(job.tagsets.items(), labels_of(examples), strict=True):
        votes, counts = levels.votes(labels), levels.counts(labels, len(tags))
        axes = _axes(counts)
        found = [np.zeros((1, axes.shape[1] + more.shape[1]), np.float32)]
        for part in np.array_split(np.arange(words), words * len(tags) // 500_000 + 1):
            # A word's own tag is left out of its profile, as it would be for a new word.
            others = counts[levels.features[part]].astype(np.float32)
            others[np.arange(len(part)), :, labels[part]] -= votes[part]
            found.append(np.hstack([profiles(others, axes), more[part]]))
        located = points(np.concatenate(found)[windows[labels >= 0] + 1])
        members |= pack(**{f"counts-{column}": counts, f"axes-{column}": axes})
        members |= _index(column, located, labels[labels >= 0], job.settings.seed)
    return pretrained.parts(NeighborStructure(neighbors=job.settings.neighbors), members)


def _axes(counts: np.ndarray) -> np.ndarray:
    """The directions in which tag profiles vary most, so that large tag sets stay cheap."""
    if counts.shape[1] <= _MOST_AXES:
        return np.eye(counts.shape[1], dtype=np.float32)
    roots = np.sqrt(counts, dtype=np.float32)
    return np.linalg.eigh(roots.T @ roots)[1][:, -_MOST_AXES:].astype(np.float32)


def _index(column: str, located: np.ndarray, labels: np.ndarray, seed: int) -> Members:
    size = max(1, min(int(2 * len(located) ** 0.5), len(located) // 200))
    sample = np.random.default_rng(seed).permutation(len(located))[: size * _SAMPLED_FOR_EACH_CELL]
    quickly = {"init": "random", "n_init": 1, "max_iter": 8}
    centres = np.rint(k_means(located[sample], None, n_clusters=size, random_state=seed, **quickly))
    cells = Points(centres).nearest(located)[:, 0]
    order = cells.argsort(kind="stable")
    arrays = {
        "points": located[order].astype(np.int8),
        "labels": labels[order].astype(np.int16),
        "cells": cells[order].astype(np.int32),
        "centres": centres.astype(np.int8),
    }
    return pack(**{f"{name}-{column}": array for name, array in arrays.items()})
