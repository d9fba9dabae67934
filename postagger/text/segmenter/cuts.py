"""Where to cut a chunk: the gaps that are settled, and a first guess at the others."""

import re
from functools import cached_property
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import KeySet
from postagger.text.row import CASED, DIGIT, WORDY, Row, Spans, class_set, stretches
from postagger.text.segmenter.classifier import Questions
from postagger.text.segmenter.evidence import ATTRIBUTES, Evidence
from postagger.text.usage import Trait, Usage

_INSIDE_WORDS, _INSIDE_NUMBERS = class_set("-'._&"), class_set(",:/")
_BRACKETS, _OUTER_MARKS = class_set("()[]"), class_set(',;?!"')
_REPEATS = class_set(".-!?*=_~+#<>")
# Plain text's spelling of a dash, and of the marks around a word in italics.
_DASH = re.compile(r"--(?<!---)(?![->])(?<![^\w\s.,;:!?'\")\]]--)")
_ITALICS = re.compile(r"_(?:(?<!\w_)(?=[^\W\d_]++(?!_\w))|(?<=[^\W\d_]_)(?!\w))")
# The brackets of a footnote mark after a stop: `1932.[4]`.
_FOOTNOTE = re.compile(r"\[(?<=[.,!?\]\")]\[)\w{1,3}\]")
_HYPHENATED = re.compile(r"(?<![\w-])([^\W\d_]{2,5})-([^\W\d_]{3,})(?!\w|-\w)")
# What follows the dot is in lower case, or has a capital inside, so it opens no sentence.
_DOTTED = re.compile(r"(?<![^\W_])([A-Za-z]{2,}+)\.(?=([a-z]{2,}+|[A-Z][a-z]*+[A-Z]))")


class Settled(NamedTuple):
    never: np.ndarray
    always: np.ndarray


class Cuts:
    """The question, for each gap in a row of chunks, whether a word begins there."""

    def __init__(self, row: Row, known_words: KeySet, usage: Usage, parts_letters: bool) -> None:
        self._row, self._known_words, self._usage = row, known_words, usage
        self._parts_letters = parts_letters

    @cached_property
    def questions(self) -> Questions:
        """Between two cased letters, only contexts that were cut in training are looked at."""
        row, (never, always) = self._row, self.settled
        free = ~(never | always)
        guess = (self._guess() & ~never) | always
        places, keys = np.flatnonzero(free), np.zeros(len(row), np.uint64)
        keys[places] = row.folded.spans(places - 1, places + 2)
        evidence = Evidence(row, self._known_words, guess)
        asked = free & (guess | ~row.between_letters)
        return Questions(guess, asked, keys, ATTRIBUTES, evidence.attributes)

    @cached_property
    def settled(self) -> Settled:
        """The gaps that no classifier is asked about. Where both hold, `never` prevails."""
        row, traits = self._row, self._usage.at(self._row.core_keys)
        always = row.edges | self._beside_punctuation()
        never = (row.classes == ord("m")) & ~row.edges  # before a combining mark
        never |= self._inside_whole_words(traits) | self._inside_real_words(traits)
        if self._usage.joins_emoji:
            never |= row.between_emoji
        if self._usage.parts_years:
            always[row.stops_after_years()] = True
        for start, stop, opens_token, closes_token in row.whole_spans():
            never[start + 1 : stop] = True
            always[start] |= opens_token
            always[stop] |= closes_token
        for mark in _DASH.finditer(row.text):
            never[mark.start() + 1] = always[mark.start()] = always[mark.end()] = True
        for marks in (self._old_hyphens(), self._dots_in_names()):
            never[marks] = never[marks + 1] = True
        if self._usage.keeps_stops:
            stops = self._stops_of_abbreviations()
            never[stops] = always[stops + 1] = True
        return Settled(never, always & ~never)

    def _beside_punctuation(self) -> np.ndarray:
        """The gaps that are cut in any language.

        They lie around an emoji, between a word and a bracket, between a word and a quote or a
        comma at its chunk's edge, and before an ordinary word's stop.
        """
        row = self._row
        gaps = (row.classes == ord("e")) | (row.before == ord("e"))
        gaps |= _BRACKETS.take(row.classes) & WORDY.take(row.before)
        gaps |= _BRACKETS.take(row.before) & WORDY.take(row.classes)
        firsts, lasts = row.chunks.starts, row.chunks.stops - 1
        gaps[firsts[(row.classes[firsts] == ord('"')) & CASED.take(row.after[firsts])] + 1] = True
        gaps[lasts[_OUTER_MARKS.take(row.classes[lasts]) & WORDY.take(row.before[lasts])]] = True
        gaps[lasts[row.ordinary_stops(self._usage)]] = True
        for mark in (*_ITALICS.finditer(row.text), *_FOOTNOTE.finditer(row.text)):
            start, stop = mark.span()
            gaps[[start, start + 1, stop - 1, stop]] = True
        return gaps

    def _cores_where(self, chosen: np.ndarray) -> Spans:
        return Spans(*(ends[chosen] for ends in self._row.cores))

    def _inside_whole_words(self, traits: np.ndarray) -> np.ndarray:
        """The gaps of a word that the corpus keeps whole. `it's` is never taken for one."""
        row, whole = self._row, traits & Trait.WHOLE > 0
        apostrophes = np.flatnonzero(row.classes == ord("'"))
        first, stop = map(apostrophes.searchsorted, row.cores)
        return row.inside(self._cores_where(whole & (first == stop)))

    def _inside_real_words(self, traits: np.ndarray) -> np.ndarray:
        """The gaps between letters that the language's rule cannot mean.

        That is all of them, if the language parts letters in a few listed words only. Otherwise
        it is those of a known word whose first part would be no word, as in `mode|lo`.
        """
        row = self._row
        gaps = row.between_letters.copy()
        # `do|n't` is cut for its apostrophe's sake.
        starts = np.flatnonzero(gaps & (row.after == ord("'")))
        others = np.flatnonzero(~CASED.take(row.classes))
        gaps[starts] = ~self._known(starts, others[others.searchsorted(starts + 2)])
        if not self._parts_letters:
            return gaps
        words = self._cores_where(traits & Trait.WORD > 0)
        gaps &= row.inside(words)
        places = np.flatnonzero(gaps)
        starts = words.starts[words.starts.searchsorted(places) - 1]
        gaps[places] = self._usage.at(row.folded.spans(starts, places)) & Trait.WORD == 0
        return gaps

    def _old_hyphens(self) -> np.ndarray:
        """The places of hyphens that stand in a common word: `to-morrow`."""
        found = self._row.matches(_HYPHENATED, self._row.inner_marks("-"))
        traits = self._usage.of_words([each[1] + each[2] for each in found])
        pairs = zip(found, traits, strict=True)
        return np.array([each.end(1) for each, own in pairs if own & Trait.COMMON], int)

    def _dots_in_names(self) -> np.ndarray:
        """The places of dots such as those of `os.path` and `notes.txt`.

        Not after an abbreviation, nor before a word that may open a hastily typed sentence.
        """
        found = self._row.matches(_DOTTED, self._row.inner_marks("."))
        before = self._usage.of_stopped([each[1] for each in found])
        after = self._usage.of_words([each[2] for each in found])
        return np.array(
            [
                each.end(1)
                for each, stopped, traits in zip(found, before, after, strict=True)
                if not stopped & Trait.ABBREVIATION and not traits & (Trait.OPENER | Trait.LINKING)
            ],
            int,
        )

    def _stops_of_abbreviations(self) -> np.ndarray:
        """The places of stops that follow a core, and make an abbreviation with it."""
        row = self._row
        dots = np.append(row.classes == ord("."), [False, False])
        stops = row.cores.stops
        starts, stops = self._cores_where(dots[stops] & ~(dots[stops + 1] & dots[stops + 2]))
        hashes = (text.spans(starts, stops + 1) for text in (row.written, row.folded))
        return stops[self._usage.stopped_at(*hashes) & Trait.ABBREVIATION > 0]

    def _known(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        return self._known_words.has(self._row.folded.spans(starts, stops))

    def _guess(self) -> np.ndarray:
        """The cuts that hold in most languages, which the classifier then corrects.

        Punctuation is cut off words, unless it joins two parts of one (`well-known`, `1,000`) or
        repeats itself (`...`). The corpus's vocabulary then decides about stops and apostrophes.
        """
        row = self._row
        joins = WORDY.take(row.before) & WORDY.take(row.after) & _INSIDE_WORDS.take(row.classes)
        joins |= DIGIT.take(row.before) & DIGIT.take(row.after) & _INSIDE_NUMBERS.take(row.classes)
        in_word = WORDY.take(row.classes) | joins
        repeated = (row.classes == row.before) & _REPEATS.take(row.classes)
        cuts = ~(in_word & np.roll(in_word, 1)) & ~repeated
        words = stretches(cuts)
        self._keep_known_stops(cuts, words)
        self._cut_clitics(cuts, words, np.flatnonzero(joins & (row.classes == ord("'"))))
        return cuts

    def _keep_known_stops(self, cuts: np.ndarray, words: Spans) -> None:
        """A stop stays on the word before it if the corpus has them as one word: `Dr.`."""
        row = self._row
        lone_stops = (row.classes == ord(".")) & (row.after != ord("."))
        stops = np.flatnonzero(lone_stops & cuts & CASED.take(row.before))
        cuts[stops] = ~self._known(words.starts[stops - 1], stops + 1)

    def _cut_clitics(self, cuts: np.ndarray, words: Spans, apostrophes: np.ndarray) -> None:
        """Cut an unknown word at its apostrophe, where that leaves a known part.

        The places tried are, in order, one letter before the apostrophe (`do|n't`), right before
        it (`Ann|'s`) and right after it (`l'|eau`).
        """
        at = apostrophes[~self._known(words.starts[apostrophes], words.stops[apostrophes])]
        start, stop = words.starts[at], words.stops[at]
        for cut, part in ((at - 1, (at - 1, stop)), (at, (at, stop)), (at + 1, (start, at + 1))):
            uncut = ~cuts[at - 1] & ~cuts[at]
            cuts[cut[self._known(*part) & uncut]] = True
