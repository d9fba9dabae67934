"""From chunks, the strings between spaces, to words and sentences.

One paragraph, through each stage:

    chunks      Prof.     Ito      isn't     at      No.         5.       He       left.
    readings    Prof.     Ito      is n't    at      No .        5 .      He       left .
    openings    NAME      NAME     LOWER     LOWER   OPENER      NUMBER   OPENER   LOWER
    closings    LEADING   NONE     NONE      NONE    NUMBERING   NUMBER   NONE     STOP
    verdicts    NO_END    open     open      NO_END  NO_END      open     open     END
    variants                                         No.
    ender                 no       no                            yes      no
    sentences   Prof. Ito is n't at No. 5 .                               He left .

Readings, openings and closings depend on the chunk alone, so `pieces.ChunkCache` works them out
once for each distinct chunk. A verdict comes from the closing and the opening around a space, or
from lines and list markers (`text.boundaries`). A chunk may then take another reading: it keeps
its stop as above, or the chooser picks `de les` for `des`. The ender decides the open gaps, and
the joiner makes one word of `Hà Nội`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import KeySet
from postagger.text.boundaries.edges import Closing, Edges, among
from postagger.text.boundaries.line_ends import judge_lines
from postagger.text.boundaries.markers import judge_markers
from postagger.text.boundaries.verdicts import (
    ABBREVIATED,
    END,
    NO_END,
    SOMETIMES_ABBREVIATED,
    Rule,
    judge,
    rule_table,
)
from postagger.text.characters import Chunks
from postagger.text.segmenter.classifier import Classifier, Questions
from postagger.text.segmenter.pieces import ChunkCache, Pieces
from postagger.text.segmenter.questions import end_questions, join_questions, reading_questions
from postagger.text.segmenter.tokenizer import CUT_STOP, KEPT_STOP, SECOND_READING, Tokenizer
from postagger.text.terms import Terms


class Analysis(NamedTuple):
    """The pieces of some paragraphs, and all that is settled about them without the ender."""

    pieces: Pieces
    verdicts: np.ndarray  # [pieces]
    edges: Edges  # [chunks]

    @property
    def end_questions(self) -> Questions:
        return end_questions(self.pieces, self.verdicts, self.edges)


class Segments(NamedTuple):
    forms: list[str]
    starts: np.ndarray
    ends: np.ndarray
    ends_sentence: np.ndarray


@dataclass
class Segmenter:
    """With its defaults, it splits by the rules alone."""

    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    chooser: Classifier = field(default_factory=Classifier)
    joiner: Classifier = field(default_factory=Classifier)
    ender: Classifier = field(default_factory=Classifier)
    # Pairs of neighbours that training saw inside one word, and saw as two.
    joined_pairs: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    parted_pairs: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))
    # The rules that the corpus contradicts, whose gaps are left to the ender.
    overruled: list[Rule] = field(default_factory=list)
    # The user's own words. They are no part of a model.
    terms: Terms = field(default_factory=Terms)

    def __post_init__(self) -> None:
        self.cache = ChunkCache(self.tokenizer, self.terms)
        self._rules = rule_table(self.overruled)
        self._pairs = KeySet(self.joined_pairs), KeySet(self.parted_pairs)

    def with_terms(self, words: Iterable[str]) -> Segmenter:
        return replace(self, terms=Terms(words))

    def segment(self, chunks: Chunks, lengths: np.ndarray, find_ends: bool) -> Segments:
        """`lengths` counts each paragraph's chunks. A paragraph's end always ends a sentence."""
        analysis = self.analyse(chunks, lengths)
        pieces, ends = analysis.pieces, np.zeros(len(analysis.verdicts), bool)
        ends[pieces.lengths.cumsum() - 1] = True
        if find_ends:
            ends |= analysis.verdicts == END
        joins = np.zeros(len(ends), bool)
        if self.joiner.templates:
            joins = self.joiner.answer(join_questions(pieces, *self._pairs)) & ~ends
        if find_ends:
            ends |= self.ender.answer(analysis.end_questions) & ~joins
        forms = pieces.table.forms.take(pieces.rows)
        if not joins.any():
            return Segments(forms.tolist(), pieces.starts, pieces.ends, ends)
        for index in np.flatnonzero(joins).tolist():
            forms[index + 1] = f"{forms[index]} {forms[index + 1]}"
        last, first = ~joins, ~np.roll(joins, 1)
        return Segments(forms[last].tolist(), pieces.starts[first], pieces.ends[last], ends[last])

    def analyse(self, chunks: Chunks, lengths: np.ndarray) -> Analysis:
        cache, rows = self.cache, self.cache.rows(chunks.texts)
        edges = cache.edges(rows)
        closings, verdicts = edges.closings, judge(edges, lengths.cumsum() - 1, self._rules)
        runs_on = verdicts == NO_END
        judge_lines(verdicts, chunks, lengths, edges)
        judge_markers(verdicts, chunks, lengths, edges)

        second = self.chooser.answer(reading_questions(cache, rows, lengths))
        cache.vary(rows, chunks.texts, np.flatnonzero(second), SECOND_READING)
        if self.tokenizer.usage.keeps_stops:
            self._settle_stops(rows, chunks, closings, runs_on, verdicts == END)

        pieces = cache.pieces(rows, chunks, lengths)
        piece_verdicts = pieces.table.verdicts.take(pieces.rows)
        piece_verdicts[pieces.chunk_lasts] = verdicts
        return Analysis(pieces, piece_verdicts, edges)

    def _settle_stops(
        self,
        rows: np.ndarray,
        chunks: Chunks,
        closings: np.ndarray,
        runs_on: np.ndarray,
        ends: np.ndarray,
    ) -> None:
        """Keep the stop on the word in `No. 5`, and cut it off in `No. Tom is early`."""
        at = np.flatnonzero(closings > Closing.STOP)
        is_cut = self.cache.chunks.ends_in_lone_stop[rows[at]]
        kept = runs_on[at] & is_cut & among(closings[at], ABBREVIATED)
        cut = ends[at] & ~is_cut & among(closings[at], SOMETIMES_ABBREVIATED)
        self.cache.vary(rows, chunks.texts, at[kept], KEPT_STOP)
        self.cache.vary(rows, chunks.texts, at[cut], CUT_STOP)
