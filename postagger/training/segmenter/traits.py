"""From a tally of plain text to the traits of words: real words, openers and abbreviations."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from postagger.forms import fold_case
from postagger.text.boundaries.edges import STOPPED
from postagger.text.usage import Trait, Usage
from postagger.training.segmenter.tally import (
    LOWER_CASE,
    NUMBER,
    PARAGRAPH_END,
    SHORT_NUMBER,
    Tally,
)

# A word must occur once in so many, and twice at least where the text is that long.
_WORD_IN, _COMMON_IN, _LINKING_IN = 2_000_000, 100_000, 1_500
_OPENER_IN = 50_000  # sentences
_LONGEST_ABBREVIATION = 7
_SURE_WORDS = 20_000
_CONSONANTS = re.compile(r"[B-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,4}")


class Followers(NamedTuple):
    """What comes after a word's stop: as counts, or as shares."""

    ending: float  # a paragraph's end, or a word that opens sentences
    lower_case: float
    number: float
    name: float


# The shares after an ordinary word, and after the three sorts of abbreviation.
_ORDINARY = Followers(0.76, 0.015, 0.01, 0.215)
_ABBREVIATED = (
    Followers(0.04, 0.05, 0.03, 0.88),  # `Prof.`
    Followers(0.05, 0.10, 0.80, 0.05),  # `pp.`
    Followers(0.25, 0.55, 0.08, 0.12),  # `etc.`
)
_LEAST_EVIDENCE = 4.5


def learn_usage(
    tally: Tally,
    vocabulary: Sequence[str] = (),
    stopped: Mapping[tuple[str, bool], int] | None = None,
) -> Usage:
    """`stopped` counts the corpus's words that stand before a stop inside a sentence, by whether
    the corpus makes one word of the two."""
    stopped = Counter(stopped)
    traits = word_traits(tally, set(map(fold_case, tally.words)))
    seen = followers(tally, traits)
    listed = {word for word, is_kept in stopped if is_kept or stopped[word, False] > 1}
    # A long list of words holds many abbreviations without their stops, and many words with one.
    ranks = {word: rank for rank, word in reversed(list(enumerate(vocabulary)))}
    for word, rank in ranks.items():
        if word.isalpha() and (rank < _SURE_WORDS or len(word) > _LONGEST_ABBREVIATION):
            traits[fold_case(word)] = traits.get(fold_case(word), 0) | Trait.WORD
        elif re.fullmatch(rf"{STOPPED}\.", word) and rank < ranks.get(word[:-1], len(vocabulary)):
            listed.add(word[:-1])
    usage = Usage.of(traits | abbreviation_traits(tally, seen, listed))
    kept = sum(count for (_, is_kept), count in stopped.items() if is_kept)
    usage.keeps_stops = 2 * kept > stopped.total()
    usage.writes_ordinals = writes_ordinals(seen.get(SHORT_NUMBER))
    return usage


def word_traits(tally: Tally, words: Iterable[str]) -> dict[str, int]:
    """The traits of these words, which are in lower case. Those with none are left out."""
    total = tally.words.total()
    least_word, least_common = (
        (1 + (total > _WORD_IN // 2)) * max(1, total // (2 * _WORD_IN)),
        max(5, total / _COMMON_IN),
    )
    sentences = tally.first.total()
    last = Counter[str]()
    for (word, _), count in tally.stops.items():
        last[word] += count
    found = {}
    for word in words:
        title = (
            word.capitalize()
            if word[0] != "i" or "İ" + word[1:] not in tally.words
            else "İ" + word[1:]
        )
        small, capital = tally.words[word], tally.words[title] * (title != word)
        count = small + capital + tally.words[word.upper()] * (word.upper() not in (title, word))
        if len(word) <= 4:  # one that always has a stop may be no word at all
            count -= last[word] + last[title] * (title != word)
        traits = Trait.WORD * (count >= least_word) | Trait.COMMON * (count >= least_common)
        if small >= max(20, total / _LINKING_IN) and last[word] < 0.004 * small:
            traits |= Trait.LINKING
        if tally.reporting[word] >= max(2, small / 100):
            traits |= Trait.REPORTING
        if title != word and traits:
            inside = max(0, capital - tally.anywhere_first[title])
            traits |= _capital_traits(small, inside, tally.first[title], sentences)
        if traits:
            found[word] = traits
    return found


def _capital_traits(small: int, inside: int, first: int, sentences: int) -> int:
    """From how often a word is in lower case, has a capital inside a sentence, and opens one."""
    if first >= max(2, sentences / _OPENER_IN) and first >= 1.5 * inside and small > inside:
        return Trait.SMALL | Trait.OPENER
    if inside and inside >= first and 20 * inside > small:
        return Trait.NAME | Trait.OPENER * (first > max(20, sentences / 50))
    return Trait.SMALL if small > inside else Trait.NAME if inside else 0


def followers(tally: Tally, traits: dict[str, int]) -> dict[str, Followers]:
    """For each word that stands before a stop. `traits` tell names from openers."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    kinds = {PARAGRAPH_END: "ending", LOWER_CASE: "lower_case", NUMBER: "number"}
    for (word, after), count in tally.stops.items():
        opens = traits.get(fold_case(after), 0) & Trait.OPENER and (len(after) > 1 or after == "I")
        counts[word][kinds.get(after) or ("ending" if opens else "name")] += count
    return {
        word: Followers(*map(each.__getitem__, Followers._fields)) for word, each in counts.items()
    }


def writes_ordinals(after: Followers | None) -> bool:
    """Whether few sentences begin after a short number and its stop."""
    return after is not None and after.name + after.lower_case > 2 + after.ending


def abbreviation_traits(
    tally: Tally, seen: dict[str, Followers], listed: Collection[str] = ()
) -> dict[str, int]:
    """The traits of abbreviations, each written with its stop.

    A paragraph's end shows that a stop ends a sentence, and lower case or a number after it
    shows that it does not. So a short word is an abbreviation if it mostly has a stop, and what
    follows that stop is unlike what follows others. `listed` are known to be abbreviations.
    """
    found: dict[str, int] = {}
    for word in {*seen, *listed} - {SHORT_NUMBER}:
        after = seen.get(word, Followers(0, 0, 0, 0))
        stops = sum(after) + 2 * (word in listed)
        share = stops / max(stops, 1, 0 if "." in word else tally.words[word])
        if traits := _abbreviation(word, after, share, word in listed):
            found[f"{word}."] = traits
    for written, traits in list(found.items()):
        # `Prof.` also stands for `prof.` and `PROF.`, but `Sat.` must not stand for `sat.`.
        small = fold_case(written[:-1])
        if len(small) > 2 and tally.words[small.upper()] <= tally.words[written[:-1]]:
            found.setdefault(written.upper(), traits)
        if tally.words[small] - sum(seen.get(small, ())) <= max(1, tally.words[written[:-1]] / 10):
            found.setdefault(f"{small}.", traits)
        elif traits & Trait.NUMBERING or seen.get(written[:-1], _ORDINARY).number > 2:
            found.setdefault(f"{small}.", Trait.NUMBERING)
    return found


def _abbreviation(word: str, after: Followers, share: float, listed: bool) -> int:
    """The traits of one word with its stop. `share` is how often the word has one."""
    stops = sum(after)
    if len(word) == 1 and (word.isupper() or stops < 3):  # an initial needs no entry
        return 0
    if not (listed or len(word.replace(".", "")) <= _LONGEST_ABBREVIATION):
        return 0
    before_numbers = after.number >= max(3, 0.2 * stops)
    if listed or _CONSONANTS.fullmatch(word) or ("." in word and stops > 1):
        is_abbreviation = share >= 0.2
    else:
        is_abbreviation = share >= 0.33 and _evidence(after) >= _LEAST_EVIDENCE + 3 * (share < 0.6)
    if not is_abbreviation or (before_numbers and share < 0.6 and after.ending > after.name + 2):
        return Trait.NUMBERING if listed or (before_numbers and len(word) <= 5) else 0

    seldom_ends = stops >= 8 and after.ending <= 1 + 0.05 * stops
    is_title = after.name >= 0.7 * stops and word[1:].islower()
    introduces = word.islower() and after.name > 2 + 3 * after.ending
    if seldom_ends and (is_title or introduces):
        return Trait.ABBREVIATION | Trait.LEADING
    if after.ending >= max(4, 1.5 * after.name) and not before_numbers:
        return Trait.ABBREVIATION | Trait.TRAILING
    return Trait.ABBREVIATION


def _evidence(after: Followers) -> float:
    """How much likelier these followers are after an abbreviation, as a natural logarithm."""
    return max(
        sum(n * math.log(p / q) for n, p, q in zip(after, shares, _ORDINARY, strict=True))
        for shares in _ABBREVIATED
    )
