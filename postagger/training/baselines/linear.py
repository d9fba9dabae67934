"""The baselines that weigh window features: most-frequent, nb, logreg, svm and perceptron."""

import random
import warnings
from collections.abc import Callable
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from postagger.features.batch import Batch
from postagger.features.cache import FormCache
from postagger.features.hashing import Templates
from postagger.features.short_vectors import Describer
from postagger.io.workers import interruptibly
from postagger.model.members import Members, pack
from postagger.model.schema import LinearStructure
from postagger.tagging.scorers.linear import VECTOR_OFFSETS, window_rows
from postagger.training.baselines.vectors import cluster_centres, pretrained_vectors
from postagger.training.examples import Example, Tagsets, augmented, gold_examples
from postagger.training.job import Job, ScorerParts
from postagger.training.matrices import one_hot

FEATURES = [
    *("form@0", "word@0", "shape@0", "initial@0 length@0", "initial@0 suffix2@0"),
    *(f"prefix{size}@0" for size in (1, 2, 3, 4)),
    *(f"suffix{size}@0" for size in (1, 2, 3, 4, 5)),
    *(f"{name}@{at}" for name in ("word", "shape", "suffix2", "suffix3") for at in (-1, 1)),
    *("word@-2", "word@2", "suffix2@-2", "suffix2@2"),
    *("word@-1 word@0", "word@0 word@1", "shape@-1 shape@0 shape@1"),
    *("word@-1 suffix2@0", "word@0 suffix2@1"),
]
# Naive Bayes counts overlapping features twice, so it does best with few that overlap little.
_BAYES_FEATURES = [
    *("form@0", "word@0", "shape@0", "suffix3@0", "initial@0 suffix2@0", "word@-1", "word@1"),
    *("word@-1 word@0", "word@0 word@1"),
]
# With vectors. Naive Bayes takes only the first three of these.
_CLUSTER_FEATURES = [
    *("cluster@-1", "cluster@0", "cluster@1", "cluster@0 shape@0", "cluster@0 suffix2@0"),
    *("word@0 cluster@1", "cluster@-1 word@0", "cluster@-1 cluster@0 cluster@1"),
    *(f"cluster@{at} cluster@{at + 1}" for at in (-2, -1, 0, 1)),
]
_CROSSED = [
    *("word@0", "suffix2@0", "shape@0", "word@-1", "word@1"),
    *("suffix2@-1", "suffix2@1", "shape@1", "word@-2", "word@2"),
]
# For one column: features times tags. With many tags, the rarer features are left out.
MOST_WEIGHTS = 25_000_000
_VECTOR_SCALE = 0.25  # of a vector's numbers, beside a feature's 1


class Weights(NamedTuple):
    features: np.ndarray  # [features, tags]
    bias: np.ndarray  # [tags]
    vectors: np.ndarray | None = None  # [the width of a window's vectors, tags]


class _Inputs(NamedTuple):
    features: sparse.csr_matrix  # [words, features]
    vectors: np.ndarray  # [words, their own and their neighbours' side by side]


def most_features(tagsets: Tagsets) -> int:
    return MOST_WEIGHTS // max(map(len, tagsets.values()))


def baseline_examples(job: Job) -> list[Example]:
    """The corpus, and a varied copy of a share of it."""
    gold = gold_examples(job.train, job.tagsets)
    varied = augmented(gold, job.settings.augment, random.Random(job.settings.seed))
    return gold + [new for old, new in zip(gold, varied, strict=True) if new.forms != old.forms]


def labels_of(examples: list[Example]) -> np.ndarray:
    """[columns, words], with -1 for a word that has no label."""
    tags = np.concatenate([each.tags[..., 0] for each in examples])
    return np.where(np.concatenate([each.weights[..., 0] for each in examples]), tags, -1).T


def fit_most_frequent(job: Job) -> ScorerParts:
    def learn(given: _Inputs, labels: np.ndarray, tags: int) -> Weights:
        counts = _count(given.features, labels, tags, smoothing=1).feature_count_.T
        prior = counts.sum(0) / counts.sum()
        return Weights(np.log(counts + 0.5 * prior) - np.log(prior), np.log(prior))

    return _fit(job, ["form@0"], learn)


def fit_bayes(job: Job) -> ScorerParts:
    def learn(given: _Inputs, labels: np.ndarray, tags: int) -> Weights:
        model = _count(given.features, labels, tags, job.settings.smoothing)
        return Weights(model.feature_log_prob_.T, model.class_log_prior_)

    return _fit(job, _BAYES_FEATURES, learn, _CLUSTER_FEATURES[:3])


def fit_logreg(job: Job) -> ScorerParts:
    settings = job.settings
    model = LogisticRegression(
        solver="saga", max_iter=settings.epochs or 15, random_state=settings.seed
    )
    # scikit-learn 1.10 takes the inverse of C, and warns of C itself.
    has_alpha = "alpha" in model.get_params()
    model.set_params(**{"alpha": 1 / settings.cost} if has_alpha else {"C": settings.cost})
    return _fit(job, FEATURES, partial(_learn_with, model))


def fit_svm(job: Job) -> ScorerParts:
    settings, features = job.settings, FEATURES
    if settings.kernel == "quadratic":
        features = list(dict.fromkeys([*FEATURES, *map(" ".join, combinations(_CROSSED, 2))]))
    loss = "crammer_singer" if settings.hinge == "multiclass" else "ovr"
    model = LinearSVC(
        C=settings.cost, multi_class=loss, dual=True, tol=0.1, random_state=settings.seed
    )
    return _fit(job, features, partial(_learn_with, model))


def fit_perceptron(job: Job) -> ScorerParts:
    model = SGDClassifier(
        loss="perceptron",
        penalty=None,
        learning_rate="constant",
        eta0=1.0,
        average=True,
        max_iter=job.settings.epochs or 10,
        tol=None,
        random_state=job.settings.seed,
    )
    return _fit(job, FEATURES, partial(_learn_with, model))


def _fit(
    job: Job,
    features: list[str],
    learn: Callable[[_Inputs, np.ndarray, int], Weights],
    with_vectors: list[str] = _CLUSTER_FEATURES,
) -> ScorerParts:
    """`learn` takes the features of the labelled words, their labels and the number of tags."""
    examples, pretrained = baseline_examples(job), pretrained_vectors(job)
    describer = Describer(pretrained.vectors, cluster_centres(job, pretrained.vectors))
    templates = Templates(features + with_vectors * bool(pretrained.vectors), describer.attributes)
    keys, matrix, vectors = feature_matrix(examples, templates, job.tagsets, describer)
    members = pack(features=keys) | (pack(centres=describer.centres) if pretrained.vectors else {})
    for (column, tags), labels in zip(job.tagsets.items(), labels_of(examples), strict=True):
        known = labels >= 0
        given = _Inputs(matrix, vectors) if known.all() else _Inputs(matrix[known], vectors[known])
        if len(tags) == 1:
            weights = Weights(np.zeros((len(keys), 1)), np.zeros(1))
        else:
            weights = learn(given, labels[known], len(tags))
        members |= pack_weights(column, weights)
    return pretrained.parts(LinearStructure(templates=templates.names), members)


def pack_weights(column: str, weights: Weights) -> Members:
    # Only differences between tags matter, and centred weights lose less to 16 bits.
    centred = weights.features - np.median(weights.features, axis=1, keepdims=True)
    arrays = {
        f"weights-{column}": np.pad(centred, ((0, 1), (0, 0))).astype(np.float16),
        f"bias-{column}": weights.bias.astype(np.float32),
    }
    if weights.vectors is not None and weights.vectors.size:
        by_place = weights.vectors.reshape(len(VECTOR_OFFSETS), -1, len(weights.bias))
        arrays[f"vector_weights-{column}"] = by_place.astype(np.float32)
    return pack(**arrays)


def feature_matrix(
    examples: list[Example], templates: Templates, tagsets: Tagsets, describer: Describer
) -> tuple[np.ndarray, sparse.csr_matrix, np.ndarray]:
    """The sorted hashes of the kept features, which of them each word has, and its vectors."""
    cache = FormCache(describer.describe)
    rows = window_rows(cache, Batch.of([each.forms for each in examples]), templates.reach)
    around = rows.take(np.add(VECTOR_OFFSETS, templates.reach), axis=1, mode="clip")
    vectors = np.hstack([cache.tables[1].take(place, axis=0) for place in around.T])
    parts = np.array_split(rows, len(rows) // 20_000 + 1)
    hashes = np.concatenate([templates.hash(cache.tables[0][part]) for part in parts])

    # A combination of words that occurs once teaches little, and there are very many.
    keys, numbers, counts, total = [], [], [], 0
    for column, offsets in zip(hashes.T, templates.offsets, strict=True):
        found, inverse, seen = np.unique(column, return_inverse=True, return_counts=True)
        keys.append(found)
        numbers.append((inverse + total).astype(np.int32))
        counts.append(seen * (seen > 1) if len(offsets) > 1 else seen)
        total += len(found)
    del hashes
    key, count = np.concatenate(keys), np.concatenate(counts)
    kept = np.argsort(-count, kind="stable")[: min(most_features(tagsets), np.count_nonzero(count))]
    kept = kept[key[kept].argsort()]
    return key[kept], one_hot(np.column_stack(numbers), total)[:, kept], vectors


def _learn_with(estimator: Any, given: _Inputs, labels: np.ndarray, tags: int) -> Weights:
    matrix = given.features
    if given.vectors.size:
        matrix = sparse.hstack([matrix, sparse.csr_matrix(given.vectors * _VECTOR_SCALE)], "csr")
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        warnings.filterwarnings("ignore", "The number of unique classes")
        model = interruptibly(lambda: clone(estimator).fit(matrix, labels))
    weights, bias = model.coef_.T, model.intercept_
    if weights.shape[1] == 1:  # scikit-learn gives two classes one column
        weights, bias = np.hstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
    of_features, of_vectors = np.split(weights, [given.features.shape[1]])
    return Weights(of_features, bias, of_vectors * _VECTOR_SCALE)


def _count(matrix: Any, labels: np.ndarray, tags: int, smoothing: float) -> Any:
    """Naive Bayes in parts, because scikit-learn spreads the labels into a dense [words, tags]."""
    model, step = MultinomialNB(alpha=smoothing), MOST_WEIGHTS // tags
    with np.errstate(divide="ignore"):  # a tag may first occur in a later part
        for at in range(0, len(labels), step):
            model.partial_fit(matrix[at : at + step], labels[at : at + step], np.arange(tags))
    return model
