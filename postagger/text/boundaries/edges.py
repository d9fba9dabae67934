"""How a chunk opens and how it closes, as far as that tells where sentences end."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from postagger.text.row import CASED, WORDY, Row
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
    SMILEY = auto()  # `:)`, or an emoji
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
    NUMERAL = auto()  # `XIV.`
    SMILEY = auto()


CAPITALISED = frozenset(kind for kind in Opening if Opening.OPENER <= kind <= Opening.CAPITALS)
UNFINISHED = frozenset([Closing.NONE, Closing.PAUSE, Closing.COLON, Closing.LINK])


def among(kinds: np.ndarray, chosen: Iterable[int]) -> np.ndarray:
    """Whether each opening, or each closing, is one of these. It is faster than `np.isin`."""
    table = np.zeros(max(len(Opening), len(Closing)), bool)
    table[list(chosen)] = True
    return table.take(kinds)


class Edges(NamedTuple):
    """An item for each of some chunks."""

    openings: np.ndarray
    closings: np.ndarray
    is_marker: np.ndarray  # it looks like the marker of a list item or a heading
    is_linking: np.ndarray  # it is a word such as `of`, which no sentence ends in
    is_reporting: np.ndarray  # it is a word such as `said`
    opens_bracket: np.ndarray
    is_lone_mark: np.ndarray  # it is one character, and no letter or digit
    opens_guillemets: np.ndarray  # it begins with `«`
    is_loose_guillemet: np.ndarray  # it is `»`, with no word attached

    @classmethod
    def of(cls, views: Sequence[str], row: Row, usage: Usage, terms: Terms) -> Edges:
        """`row` holds the same chunks as `views`."""
        traits = row.chunk_traits(usage)
        first, last = row.classes[row.chunks.starts], row.classes[row.chunks.stops - 1]

        # Most chunks are a word and at most a comma or a stop, and are classed all at once.
        openings = np.where(first == ord("x"), Opening.LOWER, _capital(traits, usage))
        closings = np.select(
            [last == ord(mark) for mark in _PAUSES], list(_PAUSES.values()), Closing.NONE
        )
        if not terms:
            closings[row.ordinary_stops(usage)] = Closing.STOP
        others = np.flatnonzero(~row.plain_chunks).tolist()
        openings[others] = _openings([views[n] for n in others], usage)
        closed = np.flatnonzero((closings == Closing.NONE) & ~CASED.take(last)).tolist()
        closings[closed] = _closings([views[n] for n in closed], usage, terms)

        links = np.array([n for n in others if "://" in views[n] or "@" in views[n][1:]], int)
        openings[links] = Opening.LINK
        closings[links[closings[links] == Closing.NONE]] = Closing.LINK
        smileys = [n for n in others if _SMILEY.fullmatch(views[n])]
        openings[smileys], closings[smileys] = Opening.SMILEY, Closing.SMILEY
        lengths = row.chunks.stops - row.chunks.starts
        longest = np.where(row.plain_chunks, len("viii."), _LONGEST_MARKER)
        is_marker = (lengths <= longest) & ~CASED.take(last)
        short = np.flatnonzero(is_marker).tolist()
        is_marker[short] = [MARKER.fullmatch(views[n]) is not None for n in short]
        is_clitic = (lengths == 2) & (first == ord("'")) & (last == ord("x"))  # `'t Is`
        opens_guillemets, is_loose_guillemet = np.zeros((2, len(views)), bool)
        if "»" in row.text or "«" in row.text:
            opens_guillemets[others] = [views[n].lstrip("(")[:1] == "«" for n in others]
            is_loose_guillemet[others] = [views[n].rstrip(",;:.)") == "»" for n in others]
        return cls(
            openings=openings.astype(np.uint8),
            closings=closings.astype(np.uint8),
            is_marker=is_marker,
            is_linking=((traits & Trait.LINKING > 0) | is_clitic) & (closings == Closing.NONE),
            is_reporting=traits & Trait.REPORTING > 0,
            opens_bracket=(first == ord("(")) | (first == ord("[")),
            is_lone_mark=(lengths == 1) & ~WORDY.take(first),
            opens_guillemets=opens_guillemets,
            is_loose_guillemet=is_loose_guillemet,
        )


BULLETS = "•‣◦▪⁃●■"
MARKER = re.compile(
    rf"""(?x) [-*+–—{BULLETS}] | \#{{1,6}} | \#\. | [1-9]\d?(?:\.\d\d?)+
    | (?:\(\w{{1,4}}\)){{2,}} | \([A-Za-z][-–,][A-Za-z]\)
    | [{BULLETS}(]?
      (?P<label> \d{{1,3}} | [A-Za-z] | [ivx]{{2,4}} | [IVX]{{2,4}} | \d\d?(?:\.\d\d?)+ )
      (?:\.\)|[.)])"""
)
LETTERS = r"[^\W\d_]"
# A word as `Usage` lists it. It keeps an apostrophe before more letters, so `l'eau` is two words.
WORD = re.compile(rf"{LETTERS}++(?:'(?={LETTERS}))?")
# A word before a stop, with any stops inside it: `Ph.D`.
STOPPED = rf"(?<![\w.°])(?<!\w'){LETTERS}{{1,12}}+(?:\.{LETTERS}{{1,4}}+){{0,4}}"
OPENERS, CLOSERS = "\"'([{«»‹›¿¡_*", "\"')]}»«›‹_*"

_NOTE = r"(?:\[[\w ,–-]{1,12}\]|[⁰¹²³⁴-⁹†‡])"
_DASHES = "-–—―"
_TAIL = 40
_CLOSING = re.compile(
    rf"""(?x)
      (?P<OMISSION> [(\[](?:\.{{3}}|…|[?!]+)[)\]]["']? )$
    | (?P<FOOTNOTE> [.?!]["')]*+{_NOTE}++ | (?<=[a-z)]{{3}})\.["')]?\d{{1,3}}(?:[,–-]\d{{1,3}})*+ )$
    | (?P<ELLIPSIS> \.\.|… )$
    | (?P<word> {STOPPED} )\.$
    | (?P<enclosed> {STOPPED} )\.[)\]]$
    | \w'(?P<elided> {LETTERS}{{2,5}} )\.$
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
_SMILEY = re.compile(r">?[:;=]['-]?(?:[()/|*]+|[DPp])|\^_*\^|<3+|[☀-➿\U0001f300-\U0001faff]+")
_PAUSES = {",": Closing.PAUSE, ";": Closing.COLON, ":": Closing.COLON}
_LABEL = re.compile(r"[A-Z]{1,2}-?\d|[§¶#]|[IVX]{2,5}\b|[VX]\b[^.]|I[;)]")
_INITIALS = re.compile(
    rf"(?:{LETTERS}{{1,2}}\.)+{LETTERS}|(?:[A-Z][A-Za-z]{{0,2}}\.)+[A-Z][A-Za-z]*(?:\.[A-Z][a-z]*)*"
)
_CONSONANTS = re.compile(r"(?i)[b-df-hj-np-tv-xzбвгджзклмнпрстфхцчшщ]{2,6}")
_RUN_TOGETHER = re.compile(rf"{LETTERS}{{4,}}\.[A-Z][a-z]")
_ROMAN = re.compile("[IVX]{2,5}")
_LONGEST_ODD_WORD, _LONGEST_MARKER = 6, 16


def _openings(views: Sequence[str], usage: Usage) -> np.ndarray:
    found = [Opening.LOWER if view[0].islower() else _opening(view) for view in views]
    words = {number: each for number, each in enumerate(found) if isinstance(each, str)}
    kinds = np.array([0 if isinstance(each, str) else each for each in found], np.uint8)
    kinds[list(words)] = _capital(np.array(usage.of_words(list(words.values())), np.uint16), usage)
    return kinds


def _capital(traits: np.ndarray, usage: Usage) -> np.ndarray:
    """What a capital means on words with these traits."""
    is_name, is_opener = traits & Trait.NAME > 0, traits & Trait.OPENER > 0
    return np.select(
        [is_name & is_opener, is_name, is_opener, traits & Trait.SMALL > 0],
        [Opening.OPENING_NAME, Opening.NAME, Opening.OPENER, Opening.RAISED],
        Opening.UNKNOWN if usage.knows_capitals else Opening.RAISED,
    )


def _opening(view: str) -> Opening | str:
    """The kind of opening, or the capitalised word on which that depends."""
    if view.isalpha() and view.istitle():
        return view
    if view[0] in ",;:)]":
        return Opening.PAUSE
    if view.strip(OPENERS + CLOSERS) == ".":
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
    enclosed: dict[int, str] = {}  # a word, its stop and a bracket: `ed.)`
    elided: dict[int, str] = {}  # `dell'art.`
    for number, view in enumerate(views):
        if view[-1] == "." and view[:-1].isalpha():
            stopped[number] = view[:-1]
        elif found := _CLOSING.search(view, max(0, len(view) - _TAIL)):
            if found["word"]:
                word = found["word"]  # in `came.Dr.` it is the last part that counts
                stopped[number] = word.partition(".")[2] if _RUN_TOGETHER.match(word) else word
            elif found["enclosed"]:
                enclosed[number] = found["enclosed"]
            elif found["elided"]:
                elided[number] = found["elided"]
            else:
                kinds[number] = Closing[found.lastgroup or ""]
    words = list(stopped.values())
    kinds[list(stopped)] = list(
        map(_stop, words, usage.of_words(words), usage.of_stopped(words), strict=True)
    )
    kinds[list(enclosed)] = [
        Closing.TRAILING if traits & Trait.ABBREVIATION else Closing.BRACKETED_STOP
        for traits in usage.of_stopped(list(enclosed.values()))
    ]
    kinds[list(elided)] = list(map(_elided_stop, usage.of_stopped(list(elided.values()))))
    if usage.writes_ordinals:
        kinds[among(kinds, (Closing.NUMBER, Closing.NUMERAL))] = Closing.ORDINAL
    if terms:
        ordinary = (Closing.STOP, Closing.ODD_STOP, Closing.SHORT, Closing.NUMBERING, Closing.MARK)
        for number in np.flatnonzero(among(kinds, ordinary)).tolist():
            if terms.ends(views[number]):
                kinds[number] = Closing.ABBREVIATION
    return kinds


def _elided_stop(stopped_traits: int) -> Closing:
    """Only what is known counts, since `we've.` looks like an abbreviation too."""
    if stopped_traits & Trait.LEADING:
        return Closing.LEADING
    return Closing.ABBREVIATION if stopped_traits & Trait.ABBREVIATION else Closing.STOP


def _stop(word: str, traits: int, stopped_traits: int) -> Closing:
    """What a stop after this word is."""
    if stopped_traits & Trait.LEADING:
        return Closing.LEADING
    if len(word) == 1 and word.isupper():
        is_word = traits & Trait.NAME and traits & Trait.OPENER
        return Closing.WORD_OR_INITIAL if is_word else Closing.INITIAL
    if _ROMAN.fullmatch(word):
        return Closing.NUMERAL
    if stopped_traits & Trait.TRAILING:
        return Closing.TRAILING
    if stopped_traits & Trait.ABBREVIATION or ("." in word and _INITIALS.fullmatch(word)):
        return Closing.ABBREVIATION
    if stopped_traits & Trait.NUMBERING:
        return Closing.NUMBERING
    if len(word) == 1 and word.islower():
        return Closing.SHORT
    # `Sr` is an abbreviation though it is seen without its stop too, but `hmm` is a word.
    is_word = traits & (Trait.COMMON if word.istitle() else Trait.WORD)
    if not is_word and word[1:].islower() and _CONSONANTS.fullmatch(word):
        return Closing.ABBREVIATION
    if traits & Trait.WORD or len(word) > _LONGEST_ODD_WORD or not word[1:].islower():
        return Closing.STOP
    return Closing.SHORT if len(word) <= 3 + word.istitle() else Closing.ODD_STOP
