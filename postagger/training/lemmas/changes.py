"""Finding the change that turns each of a corpus's words into its lemma."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from os.path import commonprefix
from typing import NamedTuple
from unicodedata import east_asian_width

from msgspec.structs import replace

from postagger.model.lemmas import Change
from postagger.tagging.lemmas.edits import changed, ciphered
from postagger.training.privacy import RARE_BELOW

# How many letters may be taken away, and put in their place.
_FRONTS = list(product(range(8), range(8)))
_INSIDES = list(product((1, 2), (0, 1, 2)))
# So few letters are part of a word, and give no word away.
_MOST_RARE_LETTERS = 3


class Edit(NamedTuple):
    cut: int
    change: Change


def find_edits(counts: Mapping[tuple[str, str], int]) -> dict[tuple[str, str], Edit]:
    """For each word and its lemma, both in lower case. No edit spells out a rare word."""
    edits = {(word, lemma): _simplest_edit(word, lemma) for word, lemma in counts}
    uses = Counter[Change]()
    for pair, edit in edits.items():
        uses[edit.change] += counts[pair]
    for (word, lemma), (cut, change) in edits.items():
        spelled = change.old_front + change.new_front + change.new_inside + change.ending
        # A Chinese character or a Korean syllable says as much as several letters.
        letters = sum(3 if east_asian_width(each) == "W" else 1 for each in spelled)
        if uses[change] < RARE_BELOW and (letters > _MOST_RARE_LETTERS or cut == len(word)):
            sealed = ciphered(lemma.encode(errors="replace"), word)
            edits[word, lemma] = Edit(len(word), Change(sealed=sealed))
    return edits


def _simplest_edit(word: str, lemma: str) -> Edit:
    """The edit that adds the fewest letters. A change to the front or the inside counts as one."""
    kept = _shared(word, lemma)
    at_the_end = Edit(len(word) - kept, Change(ending=lemma[kept:]))
    if len(lemma) - kept < 2:
        return at_the_end

    def cost(edit: Edit) -> float:
        change = edit.change
        at_front = bool(change.old_front or change.new_front)
        repeated = _shared(change.old_front, change.new_front)
        return _added(change) - repeated + 1.1 * at_front + 0.9 * bool(change.old_inside)

    fitting = (edit for edit in _edits(word, lemma) if changed(word, *edit) == lemma)
    return min([at_the_end, *fitting], key=cost)


def _shared(one: str, other: str) -> int:
    return len(commonprefix([one, other]))  # noqa: RUF071 (letters are what is meant)


def _added(change: Change) -> int:
    return len(change.new_front + change.new_inside + change.ending)


def _edits(word: str, lemma: str) -> Iterator[Edit]:
    """Each way to line the two up: a changed front, a shared stretch, and perhaps a second one."""
    for old, new in _FRONTS:
        if old >= len(word) or word[old] != lemma[new : new + 1]:
            continue
        shared = _shared(word[old:], lemma[new:])
        front = Change(old_front=word[:old], new_front=lemma[:new])
        rest, wanted = word[old + shared :], lemma[new + shared :]
        yield Edit(len(rest), replace(front, ending=wanted))
        for taken, put in _INSIDES:
            if more := _shared(rest[taken:], wanted[put:]):
                inside = {"old_inside": rest[:taken], "new_inside": wanted[:put]}
                change = replace(front, ending=wanted[put + more :], **inside)
                yield Edit(len(rest) - taken - more, change)
