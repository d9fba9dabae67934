"""The lemmas that an unlisted word might have, and the features that a linear model ranks them by.

Tagging and training both ask here. For `flies` as a NOUN, the letters at each possible cut
trigger the changes that training saw after those letters:

    cut   letters   change     candidate   is a known lemma
    0     (none)    none       flies       no
    1     s         none       flie        no
    3     ie        add `y`    fly         yes, as a NOUN
"""

from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import (
    HashedStrings,
    Templates,
    buckets,
    joined,
    scramble,
    without_repeats,
)
from postagger.features.spelling import Runs
from postagger.model.lemmas import WEIGHT_BITS, LemmaTables
from postagger.tagging.lemmas.edits import Casing, changed, lowered
from postagger.text.usage import Trait, Usage

# The number of the change that changes nothing, which every model has first.
NO_CHANGE = 0
# A word's keys in the dictionary, in the order in which they are tried.
EXACT_KEYS, FOLDED_KEYS, UNTAGGED_KEY = slice(0, 2), slice(2, 4), 4
_SALTS = scramble(np.arange(5))

# A feature joins the attributes that it names. Saved weights depend on these very names.
_EDIT_FEATURES = (
    *("edit", "edit tags", "edit shape tag", "edit shape", "change cut tag", "edit start2"),
    *("edit stem1", "edit stem2", "edit stem3", "edit stem1 tags", "edit stem2 tags"),
    *("edit stem3 tag", "edit stem4", "change stem1 first1 tag", "change stem2 first2"),
    *("change first2 tags", "change first3 tag", "change first4", "change stem1 first3"),
    *("end1 tag", "end2 tag", "end3 tag", "end4 tag", "end3", "size tag", "size same shape"),
    *("forms same tag", "forms_as_tag same tag", "forms_as_tag forms size", "forms change"),
    *("forms same shape", "forms edit", "longer_known forms", "longer_known same tag"),
    *("is_word same tag", "is_word forms size", "is_word edit", "listed same", "listed tags"),
    *("doubled change cut", "doubled change cut tags"),
)
_CASING_FEATURES = (
    *("shape", "tag", "shape tag", "shape tags", "shape tag size", "shape tag same"),
    *("usual_as_tag", "usual_as_tag shape tag", "usual shape tag", "usual usual_as_tag"),
    *("end2 shape tag", "end3 tag", "traits shape tag"),
)


class Words:
    """Words as `edits.spelling` gives them, with a hash of each of their tags: [words, columns]."""

    def __init__(self, written: Sequence[str], tag_hashes: np.ndarray, dotless_i: bool) -> None:
        self.written, self.tag_hashes, self.dotless_i = written, tag_hashes, dotless_i
        self.folded = lowered("\n".join([*written, ""]), dotless_i).split("\n")[:-1]
        self.hashed = HashedStrings(self.folded)
        self.tag, self.tags = tag_hashes[:, 0], joined(*tag_hashes.T)

    @cached_property
    def hashed_as_written(self) -> HashedStrings:
        return HashedStrings(self.written)

    def __len__(self) -> int:
        return len(self.written)

    def subset(self, places: np.ndarray) -> Words:
        return Words(
            [self.written[at] for at in places.tolist()], self.tag_hashes[places], self.dotless_i
        )

    def keys(self) -> np.ndarray:
        """[words, keys]: as written and then in lower case, with all tags and then the first."""
        exact, folded = self.hashed_as_written.whole, self.hashed.whole
        pairs = [(form, tags) for form in (exact, folded) for tags in (self.tags, self.tag)]
        return np.column_stack([*(joined(*pair) for pair in pairs), folded]) ^ _SALTS

    def has_any_of(self, letters: np.ndarray) -> np.ndarray:
        """For each word. `letters` is true at the code points that count."""
        found = np.append(letters, False).take(self.hashed.codes, mode="clip")
        return np.logical_or.reduceat(found, self.hashed.starts)

    def shapes(self) -> np.ndarray:
        return Runs("\n".join(self.written)).shapes(self.hashed.starts, self.hashed.stops)


class Candidates(NamedTuple):
    """Each word has at least one. They are in the order of their words."""

    owners: np.ndarray  # the number of each one's word
    lemmas: list[str]
    features: np.ndarray  # [candidates, templates] of places among the weights


class Cuts(NamedTuple):
    """Every way to cut an ending off some words and leave a stem."""

    owners: np.ndarray
    lengths: np.ndarray
    # Of the word's first tag, and the ending's first two letters or else the word's last one.
    keys: np.ndarray


def possible_cuts(words: Words) -> Cuts:
    hashed = words.hashed
    owners = np.arange(len(words)).repeat(hashed.lengths)
    places = np.arange(len(owners)) + owners + 1  # after each letter
    lengths = hashed.stops[owners] - places
    starts = places - (lengths == 0)
    # One key serves every doubled letter, so that `stop|ped` teaches `nod|ded`.
    doubled = hashed.codes[places] == hashed.codes[places - 1]
    letters = hashed.spans(starts + doubled, starts + 2) + (lengths == 0)
    return Cuts(owners, lengths, joined(words.tag[owners], letters))


def edit_candidates(
    words: Words, tables: LemmaTables, change_hashes: np.ndarray, usage: Usage
) -> Candidates:
    """The lemmas in lower case."""
    hashed = words.hashed
    listed = tables.entries.get(hashed.whole ^ _SALTS[UNTAGGED_KEY])
    owners, changes, cuts = _edits(words, tables, listed)
    edits = zip(owners.tolist(), cuts.tolist(), changes.tolist(), strict=True)
    folded, numbered = words.folded, tables.changes
    lemmas = [
        changed(folded[n], cut, numbered[change]) if cut or change else folded[n]
        for n, cut, change in edits
    ]
    fitting = np.flatnonzero(np.fromiter(map(len, lemmas), np.intp, len(lemmas)))
    owners, changes, cuts = owners[fitting], changes[fitting], cuts[fitting]
    made = HashedStrings(lemmas := list(filter(None, lemmas)))

    start, stop, tag = hashed.starts[owners], hashed.stops[owners], words.tag[owners]
    at, sizes, change = (stop - cuts)[:, None], np.arange(1, 5), change_hashes[changes]
    same = made.whole == hashed.whole[owners]
    forms = tables.known.get(made.whole)[:, 0]
    # Cuts grow within a word, so this counts its known candidates that keep more of it.
    known_before = (forms > 0).cumsum() - (forms > 0)
    is_listed_edit = (listed[owners, :2] == np.c_[changes, cuts]).all(1)
    attributes = {
        "tag": tag,
        "tags": words.tags[owners],
        "shape": words.shapes()[owners],
        "start2": hashed.spans(start, start + 2),
        "change": change,
        "cut": cuts,
        "edit": joined(change, hashed.spans(stop - cuts, stop)),
        "doubled": hashed.codes[stop - cuts] == hashed.codes[stop - cuts - 1],  # as in `stop|ped`
        # The letters before the cut, those after it, and the candidate's last ones.
        **_numbered("stem", hashed.spans(np.maximum(at - sizes, start[:, None]), at)),
        **_numbered("first", hashed.spans(at, np.minimum(at + sizes, stop[:, None] + 1))),
        **_numbered("end", made.endings((1, 2, 3, 4))),
        "same": same,
        "size": made.lengths.clip(max=8),
        "forms": _roughly(forms),
        "forms_as_tag": _roughly(tables.known.get(joined(made.whole, tag))[:, 0]),
        "longer_known": (known_before - known_before[owners.searchsorted(owners)]).clip(max=2),
        # That the word itself is a word says nothing, and in training it always would be one.
        "is_word": np.where(same, 0, usage.at(made.whole) & (Trait.WORD | Trait.COMMON)),
        "listed": np.where(listed[owners, 2], 1 + is_listed_edit, 0),
    }
    return Candidates(owners, lemmas, _features(_EDIT_FEATURES, attributes))


def _edits(
    words: Words, tables: LemmaTables, listed: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The word, change and cut of each distinct edit to try, in the order of words and cuts.

    A word gets the edits that its letters trigger, the one that it is `listed` with under other
    tags, and the one that leaves it as it is.
    """
    cuts, numbers = possible_cuts(words), np.arange(len(words))
    which, rows = tables.triggers.get_all(cuts.keys)
    change, longest = rows.T
    owner, cut = cuts.owners[which], cuts.lengths[which]
    fits, none = cut <= longest, np.full(len(words), NO_CHANGE)
    edits = (
        np.concatenate([owner[fits], numbers, numbers]),
        np.concatenate([cut[fits], listed[:, 1], 0 * none]),
        np.concatenate([change[fits], listed[:, 0], none]),
    )
    shape = (len(words), int(words.hashed.lengths.max()) + 1, len(tables.changes))
    ordered = np.sort(np.ravel_multi_index(edits, shape))
    owners, lengths, changes = np.unravel_index(without_repeats(ordered), shape)
    return owners, changes, lengths


def casing_features(
    words: Words, lemmas: Sequence[str], tables: LemmaTables, usage: Usage
) -> np.ndarray:
    """[words, templates], for words and their lemmas in lower case.

    Each is the place of a row of weights, which has one for each casing.
    """
    made = HashedStrings(lemmas)
    attributes = {
        "tag": words.tag,
        "tags": words.tags,
        "shape": words.shapes(),
        "size": made.lengths.clip(max=6),
        "same": made.whole == words.hashed.whole,
        **_numbered("end", made.endings((1, 2, 3))),
        "usual": tables.known.get(made.whole)[:, 1],
        "usual_as_tag": tables.known.get(joined(made.whole, words.tag))[:, 1],
        "traits": usage.at(made.whole) & (Trait.SMALL | Trait.NAME),
    }
    return _features(_CASING_FEATURES, attributes) // len(Casing)


def _roughly(counts: np.ndarray) -> np.ndarray:
    return np.searchsorted([0, 1, 2, 5], counts)


def _numbered(name: str, columns: np.ndarray) -> dict[str, np.ndarray]:
    return {f"{name}{number}": column for number, column in enumerate(columns.T, 1)}


def _features(templates: tuple[str, ...], attributes: Mapping[str, np.ndarray]) -> np.ndarray:
    columns = np.stack([*attributes.values()], axis=1, dtype=np.uint64, casting="unsafe")
    hashes = _parsed(templates, tuple(attributes)).hash(columns[:, None] + np.uint64(1))
    return buckets(hashes, WEIGHT_BITS)


_parsed = cache(Templates)
