"""The grids that the comparison page and the evaluation page share."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from postagger.columns import BLANK
from postagger.evaluation.scores import Outcome

_MOST_TAGS, _MOST_MATRIX_TAGS = 60, 20
_EXAMPLES, _LONGEST_EXAMPLE = 8, 14


class Cell(NamedTuple):
    """`heat`, from 0 to 1, is how strongly the cell is shaded."""

    text: str
    heat: float = 0


class Grid(NamedTuple):
    corner: str
    headings: list[str]
    rows: list[tuple[str, list[Cell]]]


def f1_grid(outcomes: Mapping[str, Outcome]) -> Grid:
    scores = [outcome.per_tag() for outcome in outcomes.values()]
    rows = []
    for tag, first in list(scores[0].items())[:_MOST_TAGS]:
        if first["support"]:
            f1s = [each[tag]["f1"] for each in scores]
            cells = [Cell(f"{100 * f1:.1f}", min(1, 2 * (1 - f1))) for f1 in f1s]
            rows.append((tag, [Cell(f"{first['support']:,}"), *cells]))
    return Grid("Tag", ["Words", *outcomes], rows)


def confusion_grid(outcome: Outcome) -> Grid:
    """Gold tags down, predicted ones across, for the commonest tags."""
    tags, pairs = list(outcome.per_tag())[:_MOST_MATRIX_TAGS], outcome.pairs
    worst = max((count for (gold, got), count in pairs.items() if gold != got), default=1)

    def cell(gold: str, got: str) -> Cell:
        count = pairs[gold, got]
        return Cell(f"{count:,}" if count else "", (count / worst) ** 0.5 * (gold != got))

    return Grid("Gold ↓", tags, [(gold, [cell(gold, got) for got in tags]) for gold in tags])


def example_grids(outcomes: Mapping[str, Outcome]) -> list[Grid]:
    """Short test sentences on which the models differ most; for one model, where it errs."""
    first = next(iter(outcomes.values()))
    rights = np.array([outcome.right for outcome in outcomes.values()])
    split = np.minimum(rights.sum(0), (~rights).sum(0)) if len(rights) > 1 else ~rights[0]
    interest = first.by_sentence(split * first.labelled)
    awkward = (first.lengths > _LONGEST_EXAMPLE) | (first.lengths < 4)
    ranked: Sequence[int] = np.lexsort((-interest, awkward, interest == 0)).tolist()
    starts, grids = list(accumulate(first.lengths.tolist(), initial=0)), []
    for number in ranked[:_EXAMPLES]:
        if interest[number]:
            words = range(starts[number], starts[number + 1])
            rows = [("gold", [Cell(first.gold[word] or BLANK) for word in words])]
            for name, each in outcomes.items():
                wrong = each.labelled & ~each.right
                rows.append((name, [Cell(each.predicted[w], 0.6 * wrong[w]) for w in words]))
            grids.append(Grid("", first.sentences[number].forms, rows))
    return grids
