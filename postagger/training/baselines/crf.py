"""The `crf` baseline: a linear chain over the window features, trained by python-crfsuite."""

import tempfile
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite
from scipy import sparse

from postagger.batching import cut
from postagger.features.hashing import Templates
from postagger.features.short_vectors import Describer
from postagger.features.spelling import ATTRIBUTES
from postagger.model.members import pack
from postagger.model.schema import ChainStructure
from postagger.settings import Settings
from postagger.training.baselines.linear import (
    FEATURES,
    Weights,
    baseline_examples,
    feature_matrix,
    labels_of,
    pack_weights,
)
from postagger.training.job import Job, ScorerParts


def fit_crf(job: Job) -> ScorerParts:
    examples, templates = baseline_examples(job), Templates(FEATURES, ATTRIBUTES)
    keys, matrix, _ = feature_matrix(examples, templates, job.tagsets, Describer())
    edges = np.cumsum([0, *(len(each.forms) for each in examples)])
    members = pack(features=keys)
    for (column, tags), labels in zip(job.tagsets.items(), labels_of(examples), strict=True):
        learned = _train(matrix, labels, edges, job.settings)
        weights = _table(learned.state_features, (len(keys), len(tags)))
        members |= pack_weights(column, Weights(weights, np.zeros(len(tags))))
        # crfsuite has no transitions for a sentence's ends, which the window features tell of.
        pairs = np.exp(_table(learned.transitions, (len(tags) + 1, len(tags) + 1)))
        members |= pack(**{f"pairs-{column}": pairs})
    return ScorerParts(ChainStructure(templates=templates.names, order=1), members)


def _train(
    matrix: sparse.csr_matrix, labels: np.ndarray, edges: np.ndarray, settings: Settings
) -> Any:
    """crfsuite knows features and tags by their numbers. A word with no label cuts its sentence."""
    parameters = {
        "c2": 1 / (2 * settings.cost),
        "max_iterations": settings.iterations,
        "num_memories": 20,
        "linesearch": "Backtracking",
        "feature.possible_transitions": True,
    }
    trainer = pycrfsuite.Trainer("lbfgs", parameters, verbose=False)
    names = np.array([b"%d" % number for number in range(matrix.shape[1])], object)
    gaps = np.flatnonzero(labels < 0)
    for start, stop in pairwise(np.unique(np.concatenate([edges, gaps, gaps + 1])).tolist()):
        if labels[start] >= 0:
            pointers = matrix.indptr[start : stop + 1]
            features = names.take(matrix.indices[pointers[0] : pointers[-1]]).tolist()
            tags = list(map(str, labels[start:stop].tolist()))
            trainer.append(cut(features, np.diff(pointers).tolist()), tags)
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(path := str(Path(folder, "crf")))
        with pycrfsuite.Tagger().open(path) as tagger:
            return tagger.info()


def _table(weights: dict[tuple[str, str], float], shape: tuple[int, int]) -> np.ndarray:
    table = np.zeros(shape, np.float32)
    rows, columns = np.array(list(weights), int).reshape(-1, 2).T
    table[rows, columns] = list(weights.values())
    return table
