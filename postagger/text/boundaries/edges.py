"""How a chunk opens and how it closes, as far as that tells where sentences end."""

import re
from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from postagger.text.terms import Terms
from postagger.text.usage import Trait, Usage


class Opening(IntEnum):
    """Saved classifiers depend on these numbers, so a new kind goes last."""

    OTHER = 0  # a symbol, or a letter of a script without case
    LOWER = auto()
    NUMBER = auto()  # `12`, `§`, `S1`
    ASIDE = auto()  # `(2019)`, `[4]`, `(see`
    PAUSE = auto()  # `,` or `)`, where text is spaced out
    DOT = auto()  # one of `. . .`
    DASH = auto()
    LINK = auto()
    OPENER = auto()  # `The`, `However`
    RAISED = auto()  # a capital on a word that is mostly in lower case
    NAME = auto()
    OPENING_NAME = auto()  # `I`
    UNKNOWN = auto()  # a capital on a word of which nothing is known
    INITIAL = auto()  # `J.`
    CAPITALS = auto()  # `NASA`, `CHAPTER`


class Closing(IntEnum):
    """Saved classifiers depend on these numbers, so a new kind goes last."""

    NONE = 0
    STOP = auto()
    ODD_STOP = auto()  # after a short word that is not known, and may be an abbreviation
    SHORT = auto()  # after a small letter, or a still shorter unknown word: `c.`, `Vol.`
    ABBREVIATION = auto()  # `St.`, `U.S.`
    LEADING = auto()  # `Prof.`
    TRAILING = auto()  # `etc.`
    NUMBERING = auto()  # `No.`
    INITIAL = auto()  # `J.`
    WORD_OR_INITIAL = auto()  # `I.`
    NUMBER = auto()  # `12.`
    ORDINAL = auto()  # `12.`, in a language that writes ordinals so
    MARK = auto()  # `?`, `!`
    ELLIPSIS = auto()  # `...`
    DOT = auto()  # a stop that stands alone
    OMISSION = auto()  # `[...]`, `(!)`
    QUOTED_STOP = auto()  # `."`
    QUOTED_MARK = auto()  # `?"`
    BRACKETED_STOP = auto()  # `.)`
    FOOTNOTE = auto()  # `.[4]`
    PAUSE = auto()  # `,`
    COLON = auto()  # `:`, `;`
    LINK = auto()


CAPITALISED = frozenset(kind for kind in Opening if kind >= Opening.OPENER)
UNFINISHED = frozenset([Closing.NONE, Closing.PAUSE, Closing.COLON, Closing.LINK])


class Edges(NamedTuple):
    """An item for each of some chunks."""

    openings: np.ndarray
    closings: np.ndarray
    is_marker: np.ndarray  # it looks like the marker of a list item or a heading
    is_linking: np.ndarray  # it is a word such as `of`, which no sentence ends in
    is_reporting: np.ndarray  # it is a word such as `said`

    @classmethod
    def of(cls, views: Sequence[str], traits: np.ndarray, usage: Usage, terms: Terms) -> "Edges":
        """`traits` are those of each chunk, without the punctuation around it."""
        is_marker = [
            len(view) < 9 and not view.isalpha() and bool(MARKER.fullmatch(view)) for view in views
        ]
        openings, closings = _openings(views, traits, usage), _closings(views, usage, terms)
        links = np.array(
            [n for n, view in enumerate(views) if "://" in view or "@" in view[1:]], int
        )
        openings[links] = Opening.LINK
        closings[links[closings[links] == Closing.NONE]] = Closing.LINK
        return cls(
            openings,
            closings,
            np.array(is_marker, bool),
            (traits & Trait.LINKING > 0) & (closings == Closing.NONE),
            traits & Trait.REPORTING > 0,
        )


BULLETS = "•‣◦▪⁃●■"
MARKER = re.compile(
    rf"""(?x) [-*+–—{BULLETS}] | \#{{1,6}} | \#\. | [1-9]\d?(?:\.\d\d?)+
    | [{BULLETS}(]?
      (?P<label> \d{{1,3}} | [A-Za-z] | [ivx]{{2,4}} | [IVX]{{2,4}} | \d\d?(?:\.\d\d?)+ )
      (?:\.\)|[.)])"""
)
LETTERS = r"[^\W\d_]"
# A word as `Usage` lists it. It keeps an apostrophe before more letters, so `l'eau` is two words.
WORD = re.compile(rf"{LETTERS}++(?:'(?={LETTERS}))?")
# A word before a stop, with any stops inside it: `Ph.D`.
STOPPED = rf"(?<![\w.'°]){LETTERS}{{1,12}}+(?:\.{LETTERS}{{1,4}}+){{0,4}}"
OPENERS, CLOSERS = "\"'([{«»‹›¿¡_*", "\"')]}»«›‹_*"

_NOTE = r"(?:\[[\w ,–-]{1,12}\]|[⁰¹²³⁴-⁹†‡])"
_DASHES = "-–—―"
_TAIL = 40
_CLOSING = re.compile(
    rf"""(?x)
      (?P<OMISSION> [(\[](?:\.{{3}}|…|[?!]+)[)\]] )$
    | (?P<FOOTNOTE> [.?!]["')]*+{_NOTE}++ | (?<=[a-z)]{{3}})\.["')]?\d{{1,3}}(?:[,–-]\d{{1,3}})*+ )$
    | (?P<ELLIPSIS> \.\.|… )$
    | (?P<word> {STOPPED} )\.$
    | (?P<NUMBER> ^[("']?\d{{1,2}}\. )$
    | (?P<DOT> ^["'(]?\. )$
    | (?P<NUMBERING> °\. )$
    | (?P<STOP> \. )$
    | (?P<MARK> [?!] )$
    | (?P<QUOTED_MARK> [?!]_?["'»«›‹]++ )$
    | (?P<QUOTED_STOP> [.…]_?["'»«›‹_*]++ )$
    | (?P<BRACKETED_STOP> [.?!…]["'»]?[)\]]["')\]]*+ )$
    """
)
_PAUSES = {",": Closing.PAUSE, ";": Closing.COLON, ":": Closing.COLON}
_LABEL = re.compile(r"[A-Z]{1,2}-?\d|[§¶#]|[IVX]{2,5}\b|[VX]\b[^.]|I[;)]")
_INITIALS = re.compile(
    rf"(?:{LETTERS}{{1,2}}\.)+{LETTERS}|(?:[A-Z]\.)+[A-Z][a-z]+(?:\.[A-Z][a-z]*)*"
)
_CONSONANTS = re.compile(r"(?i)[b-df-hj-np-tv-xzбвгджзклмнпрстфхцчшщ]{2,6}")
_RUN_TOGETHER = re.compile(rf"{LETTERS}{{4,}}\.[A-Z][a-z]")
_ROMAN = re.compile("[IVX]{2,5}")
_LONGEST_ODD_WORD = 6


def _openings(views: Sequence[str], traits: np.ndarray, usage: Usage) -> np.ndarray:
    kinds = np.full(len(views), Opening.LOWER, np.uint8)
    capitalised: list[int] = []
    words: dict[int, str] = {}  # for the chunks that hold more than their word
    for number, view in enumerate(views):
        if view[0].islower():
            continue
        if view.isalpha() and view.istitle():
            capitalised.append(number)
        elif isinstance(found := _opening(view), str):
            words[number] = found
        else:
            kinds[number] = found
    traits = np.append(
        traits[capitalised], np.array(usage.of_words(list(words.values())), np.uint16)
    )
    is_name, is_opener = traits & Trait.NAME > 0, traits & Trait.OPENER > 0
    kinds[[*capitalised, *words]] = np.select(
        [is_name & is_opener, is_name, is_opener, traits & Trait.SMALL > 0],
        [Opening.OPENING_NAME, Opening.NAME, Opening.OPENER, Opening.RAISED],
        Opening.UNKNOWN if usage.knows_capitals else Opening.RAISED,
    )
    return kinds


def _opening(view: str) -> Opening | str:
    """The kind of opening, or the capitalised word on which that depends."""
    if view[0] in ",;:)]":
        return Opening.PAUSE
    if view.rstrip(CLOSERS) == ".":
        return Opening.DOT
    if not view.strip(_DASHES):
        return Opening.DASH
    bare = view.lstrip(OPENERS + _DASHES)
    first = bare[:1]
    if first.isdigit() or _LABEL.match(bare):
        return Opening.ASIDE if view[0] in "([" else Opening.NUMBER
    if first.islower():
        return Opening.ASIDE if view[0] in "([" else Opening.LOWER
    if not first.isupper() or not (word := WORD.match(bare)):
        return Opening.OTHER
    if bare[1:2] == ".":
        return Opening.INITIAL
    return Opening.CAPITALS if word[0][1:].isupper() else word[0]


def _closings(views: Sequence[str], usage: Usage, terms: Terms) -> np.ndarray:
    kinds = np.zeros(len(views), np.uint8)
    stopped: dict[int, str] = {}
    for number, view in enumerate(views):
        if view[-1].isalpha():
            continue
        if view[-1] in _PAUSES:
            kinds[number] = _PAUSES[view[-1]]
        elif view[-1] == "." and view[:-1].isalpha():
            stopped[number] = view[:-1]
        elif found := _CLOSING.search(view, max(0, len(view) - _TAIL)):
            if found["word"]:
                word = found["word"]  # in `came.Dr.` it is the last part that counts
                stopped[number] = word.partition(".")[2] if _RUN_TOGETHER.match(word) else word
            else:
                kinds[number] = Closing[found.lastgroup or ""]
    words = list(stopped.values())
    kinds[list(stopped)] = list(map(_stop, words, usage.of_words(words), usage.of_stopped(words)))
    if usage.writes_ordinals:
        kinds[kinds == Closing.NUMBER] = Closing.ORDINAL
    if terms:
        ordinary = (Closing.STOP, Closing.ODD_STOP, Closing.SHORT, Closing.NUMBERING, Closing.MARK)
        for number in np.flatnonzero(np.isin(kinds, ordinary)).tolist():
            if terms.ends(views[number]):
                kinds[number] = Closing.ABBREVIATION
    return kinds


def _stop(word: str, traits: int, stopped_traits: int) -> Closing:
    """What a stop after this word is."""
    if stopped_traits & Trait.LEADING:
        return Closing.LEADING
    if len(word) == 1 and word.isupper():
        is_word = traits & Trait.NAME and traits & Trait.OPENER
        return Closing.WORD_OR_INITIAL if is_word else Closing.INITIAL
    if _ROMAN.fullmatch(word):
        return Closing.NUMBER
    if stopped_traits & Trait.TRAILING:
        return Closing.TRAILING
    if stopped_traits & Trait.ABBREVIATION or ("." in word and _INITIALS.fullmatch(word)):
        return Closing.ABBREVIATION
    if stopped_traits & Trait.NUMBERING:
        return Closing.NUMBERING
    if len(word) == 1 and word.islower():
        return Closing.SHORT
    if traits & Trait.WORD or len(word) > _LONGEST_ODD_WORD or not word[1:].islower():
        return Closing.STOP
    if _CONSONANTS.fullmatch(word):
        return Closing.ABBREVIATION
    return Closing.SHORT if len(word) <= 3 + word.istitle() else Closing.ODD_STOP
