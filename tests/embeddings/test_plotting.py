from itertools import combinations

import numpy as np
from matplotlib.figure import Figure

from postagger.embeddings.labels import label_dots
from postagger.embeddings.plotting import _tags_among_others


def test_small_words_get_their_usual_tags(en):
    common = list(filter(None, en.model.words("words")[:3000]))
    tags = _tags_among_others(en, ["a", "in", "of", "is", "quickly"], common)
    assert tags == ["DET", "ADP", "ADP", "AUX", "ADV"]


def test_no_name_covers_another_in_a_crowd():
    points = np.vstack([np.random.default_rng(0).normal(0, 0.08, (40, 2)), [[-1, -1], [1, 1]]])
    axes = Figure(figsize=(12, 8.5)).subplots()
    axes.scatter(*points.T)
    axes.figure.draw_without_rendering()
    label_dots(axes, [f"word{n}" for n in range(len(points))], points)
    axes.figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in axes.texts]
    assert len(boxes) == 42 and not any(a.overlaps(b) for a, b in combinations(boxes, 2))
