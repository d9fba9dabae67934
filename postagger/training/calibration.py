"""The exported model's dev accuracy, and the temperatures that make its confidence honest."""

import math
import operator
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.optimize import minimize_scalar

from postagger.batching import batched
from postagger.model.file import ModelFile
from postagger.sentence import Sentence, flat_labels
from postagger.tagging.confidence import probabilities
from postagger.tagging.numbering import tag_numbers
from postagger.tagging.tagger import Tagger

_MOST_CALIBRATION_SCORES = 20_000_000
# An inherited temperature counts for this many dev words, so a tiny dev set cannot upset it.
_WORDS_BEHIND_INHERITED = 2_000


def calibrate(model: ModelFile, dev: Sequence[Sentence], inherited: Mapping[str, float]) -> None:
    """Record both for each column. One that the dev set lacks keeps its inherited temperature."""
    model.manifest.temperatures = {c: inherited[c] for c in model.manifest.tags if c in inherited}
    if not dev:
        return
    tagger = Tagger(model)
    right, labelled = Counter[str](), Counter[str]()
    kept: dict[str, list[tuple[np.ndarray, np.ndarray]]] = defaultdict(list)
    room = _MOST_CALIBRATION_SCORES
    for batch in batched(dev, tagger.batch_words):
        prediction = tagger.predict(batch)
        for column in tagger.columns:
            labels, found = flat_labels(batch, column), prediction.tags(column)
            right[column] += sum(map(operator.eq, labels, found, strict=True))
            labelled[column] += len(labels) - labels.count(None)
        for column, tags in tagger.tagsets.items():
            scores, gold = prediction.scores(column), tag_numbers(batch, column, tags)
            known = (gold >= 0) & (gold < scores.shape[1])
            if room > 0 and known.any():
                kept[column].append((scores[known], gold[known]))
                room -= scores.size
    model.manifest.dev = {column: right[column] / n for column, n in labelled.items() if n}
    for column, pairs in kept.items():
        scores, gold = map(np.concatenate, zip(*pairs, strict=True))
        logarithm = math.log(best_temperature(scores, gold))
        if column in inherited:
            trust = len(gold) / (len(gold) + _WORDS_BEHIND_INHERITED)
            logarithm = trust * logarithm + (1 - trust) * math.log(inherited[column])
        model.manifest.temperatures[column] = round(math.exp(logarithm), 4)


def best_temperature(scores: np.ndarray, gold: np.ndarray) -> float:
    """The temperature at which confidence best predicts whether the chosen tag is right."""
    # A little doubt in the labels keeps a small, flawless dev set from teaching certainty.
    doubt = 1 / (len(gold) + 2)
    right = np.where(scores.argmax(1) == gold, 1 - doubt, doubt)

    def loss(logarithm: float) -> float:
        sure = probabilities(scores, np.exp(logarithm)).max(1).astype(float).clip(1e-6, 1 - 1e-6)
        return float(-(right * np.log(sure) + (1 - right) * np.log1p(-sure)).mean())

    best = minimize_scalar(loss, bounds=(-3.5, 5), method="bounded", options={"xatol": 0.01})
    return math.exp(best.x)
