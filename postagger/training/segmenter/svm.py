"""Fitting the segmenter's yes-or-no classifiers."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from postagger.features.hashing import Templates
from postagger.text.segmenter.classifier import WEIGHT_BITS, Classifier, Questions
from postagger.training.matrices import one_hot

# The rule is a feature large enough to escape the penalty, so it decides where data is silent.
_RULE_FEATURE = 4.0
_WEIGHT_UNIT = 500
_LEAST_OPEN_SHARE = 0.004
_FEWEST_CASES = 5


class Case(NamedTuple):
    questions: Questions
    answers: np.ndarray
    weight: float | np.ndarray = 1.0  # for all the questions, or for each
    opens_keys: bool = True  # its answers count towards which gaps are asked about at all


def fit_classifier(
    templates: list[str],
    cases: Sequence[Case],
    *,
    cost: float,
    eagerness: float = 1.0,
) -> Classifier:
    """Learn from questions and their right answers. `eagerness` is what a yes weighs."""
    gate = Classifier(open_keys=_open_keys([case for case in cases if case.opens_keys]))
    parsed = Templates(templates, cases[0].questions.attributes)
    features, rules, labels, importance = [], [], [], []
    for questions, answers, weight, _ in cases:
        asked = gate.asked(questions)
        for places in np.array_split(asked, len(asked) // 5_000 + 1):
            features.append(questions.features(parsed, places).astype(np.int32))
        rules.append(questions.rule[asked])
        labels.append(answers[asked])
        importance.append(np.broadcast_to(weight, answers.shape)[asked])
    rule, label = np.concatenate(rules), np.concatenate(labels)
    if (rule != label).sum() < _FEWEST_CASES or label.all() or not label.any():
        return Classifier()

    matrix, used = _matrix(features, rule)
    model = LinearSVC(
        C=cost,
        fit_intercept=False,
        class_weight={True: eagerness},
        tol=0.02,
        dual=True,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(matrix, label, np.concatenate(importance))
    weights = np.rint(model.coef_[0] * _WEIGHT_UNIT)
    kept = np.flatnonzero(np.abs(weights[:-1]) > 2)
    return Classifier(
        templates,
        int(weights[-1] * _RULE_FEATURE),
        gate.open_keys,
        used[kept].astype(np.int32),
        weights[kept].astype(np.int16),
    )


def _matrix(features: list[np.ndarray], rule: np.ndarray) -> tuple[sparse.csr_matrix, np.ndarray]:
    """A column for each feature that occurs and a last for the rule, and those features.

    `features` are blocks of [questions, templates]. They are let go, since they are large.
    """
    occurs = np.zeros(1 << WEIGHT_BITS, bool)
    for block in features:
        occurs[block] = True
    used, column_of = np.flatnonzero(occurs), occurs.cumsum(dtype=np.int32) - 1
    columns = np.full((len(rule), features[0].shape[1] + 1), len(used), np.int32)
    np.concatenate([column_of.take(block) for block in features], out=columns[:, :-1])
    features.clear()
    matrix = one_hot(columns, len(used) + 1)
    matrix.data.reshape(columns.shape)[:, -1] = np.where(rule, _RULE_FEATURE, -_RULE_FEATURE)
    return matrix, used


def _open_keys(cases: Sequence[Case]) -> np.ndarray:
    """The keys at which the answer is yes often enough to be worth a classifier's time."""
    all_keys = np.concatenate([case.questions.keys for case in cases])
    keys, numbers = np.unique(all_keys, return_inverse=True)
    yeses = np.bincount(numbers, np.concatenate([case.answers for case in cases]))
    return keys[(keys > 0) & (yeses > _LEAST_OPEN_SHARE * np.bincount(numbers))]
