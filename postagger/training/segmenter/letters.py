"""Which cuts between two letters a corpus makes by its language's rule, and which for a typo.

`gon|na` and `hacer|lo` are the rule. `it|s` and `in|the` put right what a writer mistyped, and
must not teach a segmenter to cut `its`, `wits` or `within`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from postagger.forms import KEYBOARD, fold_case
from postagger.text.segmenter.tokenizer import EXPANDED, INSIDE, TOKEN, WORD
from postagger.training.segmenter.gold import Seen

_CORE = re.compile(r"[^\W_](?:.*[^\W_])?")
# A language parts letters beyond a list if its corpus has this many such words, and this share.
_FEWEST_PARTED, _LEAST_PARTED_SHARE = 5, 0.003
# An ending is the clitics with so many letters before them, and counts once so many words have it.
_STEM_LETTERS, _FEWEST_STEMS = 2, 2
_ROOT_LETTERS = 3  # before the ending, or `sparse` would make a stem of `spar`


class Letters(NamedTuple):
    """Words are cores, in lower case."""

    seen: list[Seen]  # the corpus's chunks, with no cut for a typo
    by_rule: dict[str, str]  # the readings of words that the rule mostly parts
    whole: Counter[str]  # how often the corpus has each word in one piece
    mistyped: Counter[str]  # how often it cuts each for a typo
    is_productive: bool


class Contraction(NamedTuple):
    """A word such as `don't`, for which writers may type `dont`."""

    spelled: str
    reading: str  # of the string without its apostrophe
    times: int


def core(seen: Seen) -> tuple[str, str]:
    """A chunk without the punctuation around it, in lower case, and its reading."""
    span = slice(*found.span()) if (found := _CORE.search(seen.view)) else slice(0)
    return fold_case(seen.view[span]), seen.reading[span]


def sort_cuts(corpus: Sequence[Seen]) -> Letters:
    counts = Counter(corpus)
    words, glued = Counter[str](), Counter[str]()
    for seen, count in counts.items():
        for part, _ in seen.parts():
            words[fold_case(part)] += count
        for _, ending in _letter_cuts(seen):
            glued[ending] += count

    def is_typo(seen: Seen, at: int, ending: str) -> bool:
        """Corpora need not mark their typos. An ending gives one away if it mostly has an
        apostrophe (`s`), or if it is a token that mostly follows a space (`the`)."""
        if seen.has_typo:
            return True
        if max(words[f"'{ending}"], words[f"{ending[0]}'{ending[1:]}"]) > glued[ending]:
            return True
        return ord(seen.reading[at]) == TOKEN and 20 * glued[ending] < words[ending]

    cleaned: dict[Seen, Seen] = {}
    readings: dict[str, Counter[str]] = defaultdict(Counter)
    whole, mistyped, parted = Counter[str](), Counter[str](), set()
    for seen, count in counts.items():
        marks, cuts = bytearray(seen.reading.encode()), _letter_cuts(seen)
        typos = [at for at, ending in cuts if is_typo(seen, at, ending)]
        for at in typos:
            marks[at] = INSIDE
        cleaned[seen] = Seen(seen.view, marks.decode())
        word, reading = core(cleaned[seen])
        if typos:
            mistyped[word] += count
        elif word:
            readings[word][reading] += count
            whole[word] += count * (reading == whole_reading(word))
            if cuts:
                parted.add(word)
    usual = {word: readings[word].most_common(1)[0][0] for word in sorted(parted)}
    by_rule = {
        word: reading
        for word, reading in usual.items()
        if _letter_cuts(Seen(word, reading)) and readings[word][reading] > mistyped[word]
    }
    is_productive = len(by_rule) >= max(_FEWEST_PARTED, _LEAST_PARTED_SHARE * len(readings))
    if not is_productive:  # a word that is parted once is then more likely an unmarked slip
        least = 2 if len(corpus) > 20_000 else 1
        by_rule = {w: reading for w, reading in by_rule.items() if readings[w][reading] >= least}
        for seen, each in cleaned.items():
            if core(each)[0] not in by_rule:
                marks = bytearray(each.reading.encode())
                for at, _ in _letter_cuts(each):
                    marks[at] = INSIDE
                cleaned[seen] = Seen(each.view, marks.decode())
    return Letters([cleaned[seen] for seen in corpus], by_rule, +whole, mistyped, is_productive)


def stems_before_clitics(letters: Letters, words: Iterable[str]) -> set[str]:
    """The first parts of those words whose ending the corpus mostly cuts, as in `migliorar|si`.

    A known word is only cut after another word, and such a stem never stands alone to show it.
    """
    parted = Counter(
        (word[at - _STEM_LETTERS :], len(word) - at)
        for word, reading in letters.by_rule.items()
        for at, _ in _letter_cuts(Seen(word, reading))[:1]
        if at > _STEM_LETTERS and letters.is_productive
    )
    endings = {ending: clitics for (ending, clitics), n in parted.items() if n >= _FEWEST_STEMS}
    lengths = set(map(len, endings))

    def endings_of(word: str) -> list[str]:
        tails = (word[-n:] for n in lengths if len(word) >= n + _ROOT_LETTERS)
        return [tail for tail in tails if tail in endings]

    whole = Counter(ending for word in letters.whole for ending in endings_of(word))
    return {
        word[: -endings[ending]]
        for word in map(fold_case, words)
        for ending in endings_of(word)
        if parted[ending, endings[ending]] > 2 * whole[ending]
    }


def whole_reading(word: str) -> str:
    return chr(TOKEN).ljust(len(word), chr(INSIDE))


def _letter_cuts(seen: Seen) -> list[tuple[int, str]]:
    """Each cut between two cased letters, and the word after it. `do|n't` is at an apostrophe."""
    if seen.reading.count(chr(INSIDE)) == len(seen.reading) - 1:
        return []
    cuts, at = [], 0
    for (before, _), (after, mark) in pairwise(seen.parts()):
        at += len(before)
        pair = before[-1], after[0]
        if mark != EXPANDED and after[1:2] != "'" and all(c.isupper() or c.islower() for c in pair):
            cuts.append((at, fold_case(after)))
    return cuts


def contractions(letters: Letters) -> dict[str, Contraction]:
    """The corpus's contractions of two words, by their spelling without the apostrophe.

    The first word must be one on its own. That keeps `wont` and `cant` out, and the strings that
    the corpus has as words are left out as well.
    """
    found: dict[str, Contraction] = {}
    for (word, reading), count in Counter(map(core, letters.seen)).items():
        parts = [part for part, _ in Seen(word, reading).parts()]
        if len(parts) != 2 or "'" not in parts[1] or not (bare := word.replace("'", "")).isalpha():
            continue
        host, ending = parts[0], bare[len(parts[0]) :]
        is_free = letters.whole[host] > count / 2
        if is_free and ending and 4 * letters.whole[bare] <= letters.mistyped[bare]:
            cut = whole_reading(host) + chr(WORD) + whole_reading(ending)[1:]
            if bare not in found or count > found[bare].times:
                found[bare] = Contraction(word, cut, count)
    return found


class Spellings:
    """Watches plain text for contractions, to learn which of their bare spellings are words.

    `dont` is common in hasty text, and absent from careful text. `lets` and `shell` are in both.
    """

    def __init__(self, letters: Letters) -> None:
        self._letters, self._contractions = letters, contractions(letters)
        self._spelled = {each.spelled: bare for bare, each in self._contractions.items()}
        # The slips that the corpus mends most often show whether a stretch of text is hasty.
        slips = [word for word, _ in letters.mistyped.most_common() if word in self._contractions]
        self._slips = slips[:3]
        self._right, self._bare, self._bare_in_careful = (Counter[str]() for _ in range(3))

    def watch(self, paragraphs: Iterable[str]) -> None:
        if not self._contractions:
            return
        counts = Counter(re.findall(r"[\w']+", " ".join(paragraphs).translate(KEYBOARD)))
        for word, count in counts.items():
            if bare := self._spelled.get(fold_case(word)):
                self._right[bare] += count
        found = Counter({bare: counts[bare] for bare in self._contractions})
        self._bare += found
        if not any(found[slip] for slip in self._slips):
            self._bare_in_careful += found

    def repairs(self) -> dict[str, str]:
        """The readings of strings that are no words, but contractions without their apostrophe."""
        found = {}
        for bare, (_, reading, count) in self._contractions.items():
            right, mended = self._right[bare], self._letters.mistyped[bare]
            is_word = (
                self._bare_in_careful[bare] > 1 + right / 200 or self._bare[bare] > 1 + right / 4
            )
            # An ending of one letter also makes plurals, so the corpus must have mended that word.
            needed = 2 if reading[-1] == chr(WORD) else 0 if right >= 20 else 1
            if mended >= needed and count + right >= 5 * needed and not is_word:
                found[bare] = reading
        return found
