"""Naming the dots of a picture so that no name covers another, or a dot."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.textpath import text_to_path

_SIZE, _DOT, _MARGIN = 9, 3.5, 0.8  # in points
_TURNS = np.exp(2j * np.pi * np.arange(16) / 16)
_DIRECTIONS = np.column_stack([_TURNS.real, _TURNS.imag])
# How far a name may lie from its dot. Beyond the first of these, a line joins them.
_GAPS = np.array([5, 12, 20, 30, 42, 56, 72, 90, 120, 160])


def label_dots(axes: Axes, names: Sequence[str], points: np.ndarray) -> None:
    """Each name in turn takes the nearest free place. The figure's layout must be final."""
    to_points = 72 / axes.figure.dpi
    dots = axes.transData.transform(points) * to_points
    low, high = axes.bbox.get_points() * to_points
    centres, halves = dots, np.full(dots.shape, _DOT)  # of all that is drawn so far
    for name, point, dot in zip(names, points, dots, strict=True):
        text = axes.annotate(name, point, (0, 0), textcoords="offset points", size=_SIZE)
        width = text_to_path.get_text_width_height_descent(name, text.get_fontproperties(), False)
        half = np.array([width[0], _SIZE]) / 2 + _MARGIN
        to_edge = (half / np.abs(_DIRECTIONS).clip(1e-9)).min(1)
        offsets = ((_GAPS[:, None] + to_edge)[..., None] * _DIRECTIONS).reshape(-1, 2)
        tried = dot + offsets
        clashes = (np.abs(tried[:, None] - centres) < half + halves).all(2).sum(1)
        clashes += ((tried - half < low) | (tried + half > high)).any(1)
        best = clashes.argmin()
        text.set(position=offsets[best], ha="center", va="center", in_layout=False)
        if best >= len(_DIRECTIONS):
            direction = _DIRECTIONS[best % len(_DIRECTIONS)]
            ends: Any = np.array([dot, dot + direction * _GAPS[best // len(_DIRECTIONS)]])
            ends = axes.transData.inverted().transform(ends / to_points).T
            axes.plot(*ends, color="0.6", linewidth=0.5, zorder=0, scalex=False, scaley=False)
        centres, halves = np.vstack([centres, tried[best]]), np.vstack([halves, half])
