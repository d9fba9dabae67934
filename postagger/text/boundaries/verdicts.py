"""The sentence ends that need no classifier, because the two chunks around a space settle them.

A treebank holds too few abbreviations, footnotes and ellipses to teach what follows them, so
these are rules. They read the kinds in `edges`, which come from what training learned of words.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from postagger.text.boundaries.edges import CAPITALISED, UNFINISHED, Closing, Edges, Opening, among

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
# A stop that is a word of its own, where a sentence does end after it.
SOMETIMES_ABBREVIATED = (
    Closing.NUMBERING,
    Closing.WORD_OR_INITIAL,
    Closing.ORDINAL,
    Closing.NUMBER,
)
_MAY_OPEN = (Closing.LEADING, Closing.ODD_STOP, Closing.ORDINAL)


class Rule(NamedTuple):
    closing: Closing
    opening: Opening


def rule_table(overruled: Iterable[Rule] = ()) -> np.ndarray:
    """The verdicts, [closing, opening]. A later rule overrides an earlier one."""
    table = np.full((len(Closing), len(Opening)), OPEN, np.int8)

    def rule(closings: Iterable[Closing], openings: Iterable[Opening], verdict: int) -> None:
        table[np.ix_(list(closings), list(openings))] = verdict

    # `It rained. The`
    rule([Closing.STOP], [Opening.OPENER], END)
    # `St. Paul`, `J. Smith`, `3. Oktober`, but `on Main St. It was`
    shortened = (Closing.ABBREVIATION, Closing.INITIAL, Closing.WORD_OR_INITIAL, Closing.ORDINAL)
    rule(shortened, _CASED, NO_END)
    rule(shortened, _OPENERS, END)
    # `et al. (2019)`, but `and so on, etc. Results were`
    rule([Closing.TRAILING], (*_RUNS_ON, Opening.NUMBER), NO_END)
    rule([Closing.TRAILING], _OPENERS, END)
    # `Prof. Brown`, `cf. The Times`
    rule([Closing.LEADING], Opening, NO_END)
    # `No. 5`, but `No. Tom is`
    rule([Closing.NUMBERING], (Opening.NUMBER, Opening.LOWER), NO_END)
    rule([Closing.NUMBERING], CAPITALISED, END)
    # `Henry VII. was`, and words that may be abbreviations: `vgl. die`, `Bd. 4`
    rule([Closing.ODD_STOP, Closing.NUMERAL], _RUNS_ON, NO_END)
    rule([Closing.SHORT], (*_RUNS_ON, Opening.NUMBER, Opening.INITIAL, Opening.NAME), NO_END)
    # `"Why?" she asked`, `(pears, etc.) and`
    enclosed = (Closing.QUOTED_STOP, Closing.QUOTED_MARK, Closing.BRACKETED_STOP, Closing.FOOTNOTE)
    rule(enclosed, (Opening.LOWER, Opening.PAUSE), NO_END)
    rule([Closing.QUOTED_STOP, Closing.QUOTED_MARK], [Opening.ASIDE], NO_END)
    rule([Closing.FOOTNOTE], CAPITALISED, END)
    rule([Closing.OMISSION], Opening, NO_END)
    rule([Closing.SMILEY], _OPENERS, END)
    rule(Closing, [Opening.DOT, Opening.SMILEY], NO_END)
    for each in overruled:
        table[each] = OPEN
    return table


def judge(edges: Edges, lasts: np.ndarray, table: np.ndarray) -> np.ndarray:
    """The verdict on the space after each chunk. `lasts` are the chunks that end paragraphs."""
    following = np.roll(edges.openings, -1)
    verdicts = table.take(edges.closings.astype(np.intp) * len(Opening) + following)
    opens_paragraph = np.zeros(len(verdicts) + 1, bool)
    opens_paragraph[0] = opens_paragraph[lasts + 1] = True
    # These rules look further than the table can, and so are kept to chunks with punctuation.
    closed = np.flatnonzero((edges.closings != Closing.NONE) & ~opens_paragraph[1:])
    _judge_abbreviations(verdicts, edges, closed, opens_paragraph)
    _judge_speech(verdicts, edges, closed, opens_paragraph)
    _judge_spaced_quotes(verdicts, edges, opens_paragraph)
    _judge_spaced_dots(verdicts, edges.closings, edges.openings, opens_paragraph)

    verdicts[edges.is_linking & (edges.openings == Opening.LOWER)] = NO_END  # `of Paris`
    # A paragraph's first quote or dash is no sentence, and nor is its last dash.
    firsts = np.flatnonzero(opens_paragraph[:-1])
    verdicts[firsts[edges.is_lone_mark[firsts]]] = NO_END
    verdicts[lasts[edges.is_lone_mark[lasts]] - 1] = NO_END
    # `* * *`
    marks = np.flatnonzero(edges.is_marker & (edges.openings == Opening.OTHER))
    marks = marks[edges.closings[marks] == Closing.NONE]
    verdicts[marks[:-1][np.diff(marks) == 1]] = NO_END
    verdicts[lasts] = END
    return verdicts


def _judge_abbreviations(
    verdicts: np.ndarray, edges: Edges, at: np.ndarray, opens_paragraph: np.ndarray
) -> None:
    closing, opening = edges.closings[at], edges.openings[at]
    next_closing, next_opening = edges.closings[at + 1], edges.openings[at + 1]
    has_capital = among(opening, CAPITALISED)
    mid_sentence = among(edges.closings[at - 1], UNFINISHED) & ~opens_paragraph[at]

    # `Peter I. Brown` has an initial, and `So did I. Tom left` has a word.
    is_word = (closing == Closing.WORD_OR_INITIAL) & (edges.openings[at - 1] == Opening.LOWER)
    is_word &= among(next_opening, CAPITALISED - {Opening.INITIAL}) & ~opens_paragraph[at]
    verdicts[at[is_word]] = END

    # `H.R. Rep. No. 14` and `(Fed. Cir.` go on, but a title may open a sentence: `No. Mr. Lee is`.
    abbreviated = among(closing, ABBREVIATED) & ((closing != Closing.TRAILING) | has_capital)
    chained = among(next_closing, ABBREVIATED) & ~among(next_closing, _MAY_OPEN)
    in_title = (closing == Closing.NUMBERING) & has_capital & mid_sentence
    chained |= in_title & among(next_closing, ABBREVIATED)
    # `Acme Inc. ("Acme")`
    glossed = edges.opens_bracket[at + 1] & among(closing, (Closing.ABBREVIATION, Closing.TRAILING))
    verdicts[at[abbreviated & (chained | glossed)]] = NO_END

    # `on Baker St. You` has no title.
    follows_name = among(edges.openings[at - 1], (*_NAMES, Opening.RAISED, Opening.NUMBER))
    is_street = (closing == Closing.LEADING) & has_capital & mid_sentence & follows_name
    verdicts[at[is_street & (next_opening == Opening.OPENER) & ~chained]] = END

    # `Compl. 10` and `the Subcomm. for Trade` have abbreviations, whether or not they are known.
    numbered = among(next_opening, (Opening.NUMBER, Opening.INITIAL))
    verdicts[at[(closing == Closing.ODD_STOP) & has_capital & numbered]] = NO_END
    linked = edges.is_linking[at + 1] & (next_opening == Opening.LOWER)
    verdicts[at[(closing == Closing.STOP) & has_capital & mid_sentence & linked]] = NO_END


def _judge_speech(
    verdicts: np.ndarray, edges: Edges, closed: np.ndarray, opens_paragraph: np.ndarray
) -> None:
    """A question or a cry goes on to the words that tell who spoke."""
    at = closed[
        among(edges.closings[closed], (Closing.MARK, Closing.QUOTED_MARK, Closing.QUOTED_STOP))
    ]
    # The next three chunks. In a paragraph that ends sooner, its last stands for the others.
    first = at + 1
    second = first + ~opens_paragraph[first + 1]
    third = second + ~opens_paragraph[second + 1]
    openings, reports = edges.openings, edges.is_reporting

    # `"Why?" Ann asked.` and `"Why?" Miss Lee asked.`
    named = among(openings[first], _NAMES) & (edges.closings[at] == Closing.QUOTED_MARK)
    named &= reports[second] | (among(openings[second], _NAMES) & reports[third])
    # `Why? asked Ann.` and `Why? she asked.`
    unquoted = (openings[first] == Opening.LOWER) & (reports[first] | reports[second])
    # `"Why?" — she asked`
    dashed = (openings[first] == Opening.DASH) & (openings[second] == Opening.LOWER)
    verdicts[at[named | unquoted | dashed]] = NO_END


def _judge_spaced_quotes(verdicts: np.ndarray, edges: Edges, opens_paragraph: np.ndarray) -> None:
    """`« Non ! » Il part` ends after its quote, and `« Non ! » dit-il` goes on.

    A `»` closes only what a `«` opened, since it also opens German quotes and marks links.
    """
    if not len(at := np.flatnonzero(edges.is_loose_guillemet)):
        return
    depths = np.append(0, edges.opens_guillemets.cumsum() - edges.is_loose_guillemet.cumsum())
    firsts = np.flatnonzero(opens_paragraph)
    at = at[depths[at] > depths[firsts[firsts.searchsorted(at, "right") - 1]]]
    verdicts[at - 1] = NO_END

    has_stop = ~among(edges.closings[at - 1], UNFINISHED)
    at = at[has_stop & edges.is_lone_mark[at] & ~opens_paragraph[at + 1]]
    is_mark = edges.opens_guillemets[at + 1] | (edges.openings[at + 1] == Opening.DASH)
    is_passed = is_mark & edges.is_lone_mark[at + 1] & ~opens_paragraph[at + 2]
    following = edges.openings[at + 1 + is_passed]
    verdicts[at[among(following, CAPITALISED)]] = END
    verdicts[at[among(following, _RUNS_ON)]] = NO_END


def _judge_spaced_dots(
    verdicts: np.ndarray, closings: np.ndarray, openings: np.ndarray, opens_paragraph: np.ndarray
) -> None:
    """Three dots mark a pause or an omission, and a fourth is a sentence's stop.

    That stop is the first of the four if it leans on a word (`done. . . . Then`), and otherwise
    the last (`done . . . . Then`).
    """
    dots = np.flatnonzero(openings == Opening.DOT)
    if len(dots) < 2:
        return
    for run in np.split(dots, np.flatnonzero((np.diff(dots) > 1) | opens_paragraph[dots[1:]]) + 1):
        if len(run) < 2 or opens_paragraph[run[-1] + 1] or closings[run[-1]] != Closing.DOT:
            continue
        first, last, opening = run[0], run[-1], openings[run[-1] + 1]
        verdicts[last] = NO_END
        if opens_paragraph[first] or opening not in CAPITALISED:
            continue
        if len(run) == 3 and closings[first - 1] in (Closing.STOP, Closing.ODD_STOP, Closing.MARK):
            verdicts[first - 1] = END
        elif len(run) > 3 or opening == Opening.OPENER:
            verdicts[last] = END
