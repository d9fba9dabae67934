"""A model's likeliest tags for each word, as targets for another model."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from postagger.batching import batched
from postagger.sentence import Sentence
from postagger.training.examples import TARGET_WIDTH

# Gives [words, tags] for each column, before calibration.
Scores = Callable[[Sequence[Sentence]], Mapping[str, np.ndarray | Tensor]]

_BATCH_WORDS = 8_000
# Smaller probabilities teach nothing, and would be most of the size of the stored labels.
_LEAST_WEIGHT = 0.002


class Guesses(NamedTuple):
    """The likeliest tags in one column, and their probabilities: [words, TARGET_WIDTH]."""

    tags: np.ndarray
    weights: np.ndarray


def best_guesses(
    scores_of: Scores, sentences: Sequence[Sentence], temperatures: Mapping[str, float]
) -> dict[str, Guesses]:
    parts: dict[str, list[Guesses]] = {}
    for batch in batched(sentences, _BATCH_WORDS):
        for column, scores in scores_of(batch).items():
            chances = (torch.as_tensor(scores).float() / temperatures.get(column, 1.0)).softmax(1)
            weights, tags = torch.nn.functional.pad(chances, (0, TARGET_WIDTH)).topk(TARGET_WIDTH)
            kept = weights >= _LEAST_WEIGHT
            found = (tags * kept).short().cpu().numpy(), (weights * kept).half().cpu().numpy()
            parts.setdefault(column, []).append(Guesses(*found))
    return {c: Guesses(*map(np.concatenate, zip(*own, strict=True))) for c, own in parts.items()}
