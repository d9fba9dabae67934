"""The sentence ends that need no classifier, because the two chunks around a space settle them.

A treebank holds too few abbreviations, footnotes and ellipses to teach what follows them, so
these are rules. They read the kinds in `edges`, which come from what training learned of words.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from postagger.text.boundaries.edges import CAPITALISED, Closing, Edges, Opening

# A sentence ends at a gap, or it does not, or that is left to the classifier.
END, NO_END, OPEN = 1, -1, 0

_RUNS_ON = (Opening.LOWER, Opening.ASIDE, Opening.PAUSE)
_OPENERS = (Opening.OPENER, Opening.OPENING_NAME)
_NAMES = (Opening.NAME, Opening.OPENING_NAME, Opening.UNKNOWN)
_CASED = (*_RUNS_ON, *CAPITALISED, Opening.NUMBER, Opening.DASH, Opening.LINK)
# A stop that is part of its word, where no sentence ends after it.
ABBREVIATED = (
    *(Closing.ODD_STOP, Closing.SHORT, Closing.ABBREVIATION, Closing.LEADING, Closing.TRAILING),
    *(Closing.NUMBERING, Closing.INITIAL, Closing.WORD_OR_INITIAL, Closing.ORDINAL),
)
# Those of them whose stop is a word of its own, where a sentence does end.
SOMETIMES_ABBREVIATED = (Closing.NUMBERING, Closing.WORD_OR_INITIAL, Closing.ORDINAL)
_IS_ABBREVIATED = np.isin(np.arange(len(Closing)), ABBREVIATED)
_MAY_OPEN = (Closing.LEADING, Closing.ODD_STOP, Closing.ORDINAL)


class Rule(NamedTuple):
    closing: Closing
    opening: Opening


def rule_table(overruled: Iterable[Rule] = ()) -> np.ndarray:
    """The verdicts, [closing, opening]. A later rule overrides an earlier one."""
    table = np.full((len(Closing), len(Opening)), OPEN, np.int8)

    def rule(closings: Iterable[Closing], openings: Iterable[Opening], verdict: int) -> None:
        table[np.ix_(list(closings), list(openings))] = verdict

    # `St. Paul`, `J. Smith`, `3. Oktober`, but `on Main St. It was`
    shortened = (Closing.ABBREVIATION, Closing.INITIAL, Closing.WORD_OR_INITIAL, Closing.ORDINAL)
    rule(shortened, _CASED, NO_END)
    rule(shortened, _OPENERS, END)
    rule([Closing.ABBREVIATION], [Opening.RAISED], OPEN)
    # `et al. (2019)`, but `and so on, etc. Results were`
    rule([Closing.TRAILING], (*_RUNS_ON, Opening.NUMBER), NO_END)
    rule([Closing.TRAILING], _OPENERS, END)
    # `Prof. Brown`, `cf. The Times`
    rule([Closing.LEADING], Opening, NO_END)
    # `No. 5`, but `No. Tom is`
    rule([Closing.NUMBERING], (Opening.NUMBER, Opening.LOWER), NO_END)
    rule([Closing.NUMBERING], CAPITALISED, END)
    rule([Closing.ODD_STOP], _RUNS_ON, NO_END)
    rule([Closing.SHORT], (*_RUNS_ON, Opening.NUMBER, Opening.INITIAL, Opening.NAME), NO_END)
    # `"Why?" she asked`, `(pears, etc.) and`
    enclosed = (Closing.QUOTED_STOP, Closing.QUOTED_MARK, Closing.BRACKETED_STOP, Closing.FOOTNOTE)
    rule(enclosed, (Opening.LOWER, Opening.PAUSE), NO_END)
    rule([Closing.FOOTNOTE], CAPITALISED, END)
    rule([Closing.OMISSION], Opening, NO_END)
    rule(Closing, [Opening.DOT], NO_END)
    for each in overruled:
        table[each] = OPEN
    return table


def judge(edges: Edges, lasts: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The verdict on the space after each chunk. `lasts` are the chunks that end paragraphs."""
    closings, openings = edges.closings, edges.openings
    following = np.roll(openings, -1)
    verdicts = table.take(closings.astype(np.intp) * len(Opening) + following)
    opens_paragraph = np.zeros(len(verdicts) + 1, bool)
    opens_paragraph[0] = opens_paragraph[lasts + 1] = True

    # `Peter I. Brown` has an initial, and `So did I. Tom left` has a word.
    at = np.flatnonzero(closings == Closing.WORD_OR_INITIAL)
    at = at[(openings[at - 1] == Opening.LOWER) & ~opens_paragraph[at]]
    verdicts[at[np.isin(following[at], list(CAPITALISED)) & (following[at] != Opening.INITIAL)]] = (
        END
    )

    # `H.R. Rep. No. 14`: one abbreviation after another. A title may well open a sentence.
    at = np.flatnonzero(_IS_ABBREVIATED.take(closings[:-1]))
    chained = _IS_ABBREVIATED.take(closings[at + 1]) & ~np.isin(closings[at + 1], _MAY_OPEN)
    verdicts[at[chained & (closings[at] != Closing.TRAILING)]] = NO_END

    # `* * *`
    is_bare_mark = edges.is_marker & (closings == Closing.NONE) & (openings == Opening.OTHER)
    verdicts[np.flatnonzero(is_bare_mark[:-1] & is_bare_mark[1:])] = NO_END

    # `"Why?" Ann asked.` and `"Why?" Miss Lee asked.`
    at = np.flatnonzero(closings[:-2] == Closing.QUOTED_MARK)
    at = at[np.isin(following[at], _NAMES) & ~opens_paragraph[at + 1]]
    verb = np.minimum(at + 2 + np.isin(openings[at + 2], _NAMES), len(closings) - 1)
    same_paragraph = ~opens_paragraph[at + 2] & ~opens_paragraph[verb]
    verdicts[at[edges.is_reporting[verb] & same_paragraph]] = NO_END

    # `"Why?" — she asked`
    at = np.flatnonzero(following[:-1] == Opening.DASH)
    asked = np.isin(closings[at], (Closing.MARK, Closing.QUOTED_MARK))
    verdicts[at[asked & (following[at + 1] == Opening.LOWER) & ~opens_paragraph[at + 2]]] = NO_END

    _judge_spaced_dots(verdicts, closings, openings, opens_paragraph)
    verdicts[lasts] = END
    return verdicts


def _judge_spaced_dots(
    verdicts: np.ndarray, closings: np.ndarray, openings: np.ndarray, opens_paragraph: np.ndarray
) -> None:
    """Three dots mark a pause or an omission, and a fourth is a sentence's stop.

    That stop is the first of the four if it leans on a word (`done. . . . Then`), and otherwise
    the last (`done . . . . Then`).
    """
    dots = np.flatnonzero(openings == Opening.DOT)
    if len(dots) < 3:
        return
    for run in np.split(dots, np.flatnonzero((np.diff(dots) > 1) | opens_paragraph[dots[1:]]) + 1):
        if len(run) < 3 or opens_paragraph[run[-1] + 1] or closings[run[-1]] != Closing.DOT:
            continue
        first, last, opening = run[0], run[-1], openings[run[-1] + 1]
        verdicts[last] = NO_END
        if opens_paragraph[first] or opening not in CAPITALISED:
            continue
        if len(run) == 3 and closings[first - 1] in (Closing.STOP, Closing.ODD_STOP, Closing.MARK):
            verdicts[first - 1] = END
        elif len(run) > 3 or opening == Opening.OPENER:
            verdicts[last] = END
