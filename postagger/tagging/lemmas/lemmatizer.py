"""Lemmas from the dictionary where it has the word, and else from the best-ranked edit."""

from collections.abc import Mapping, Sequence

import msgspec
import numpy as np

from postagger.columns import BLANK
from postagger.features.batch import Batch
from postagger.features.cache import FormCache
from postagger.features.hashing import HashedStrings, code_points, joined
from postagger.model.lemmas import Change, LemmaTables
from postagger.tagging.lemmas.candidates import (
    EXACT_KEYS,
    NO_CHANGE,
    UNTAGGED_KEY,
    Words,
    casing_features,
    edit_candidates,
)
from postagger.tagging.lemmas.edits import Casing, cased, changed, spellings
from postagger.text.usage import Usage

# A form's row in the cache holds this many lemmas, each for another set of tags.
_SLOTS = 4
_RANKED_AT_ONCE = 2048


def hashes_of_changes(changes: Sequence[Change]) -> np.ndarray:
    """Features use these and not the changes' numbers, which differ from model to model."""
    return HashedStrings([msgspec.json.encode(change).decode() for change in changes]).whole


def first_entries(found: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of entries [words, keys, 3], the first key that each word has one for, and that entry.

    An entry that holds no tag is only a hint, so its key here means that there is none.
    """
    is_listed = found[..., 2] > 0
    is_listed[:, UNTAGGED_KEY] = True
    keys = is_listed.argmax(1)
    return keys, found[np.arange(len(keys)), keys]


class Lemmatizer:
    """Each distinct form is lemmatised once for each set of tags that it gets."""

    def __init__(self, tables: LemmaTables, tagsets: Mapping[str, list[str]], usage: Usage) -> None:
        self.reads = tables.columns
        self._tables, self._usage = tables, usage
        self._is_letter = np.bincount(code_points(tables.alphabet), minlength=1) > 0
        self._change_hashes = hashes_of_changes(tables.changes)
        self._tag_hashes = {column: HashedStrings(tagsets[column]).whole for column in self.reads}
        self._cache = FormCache(self._empty_slots)

    @staticmethod
    def _empty_slots(forms: list[str]) -> list[np.ndarray]:
        """For each slot, the hash of the tags that it is filled for, and their lemma."""
        return [np.zeros((len(forms), _SLOTS), kind) for kind in (np.uint64, object)]

    def lemmas(self, batch: Batch, tags: Mapping[str, np.ndarray]) -> np.ndarray:
        """An array of strings. `tags` has the number of each word's tag in each column."""
        tag_hashes = [hashes.take(tags[column]) for column, hashes in self._tag_hashes.items()]
        all_tags, rows = joined(*tag_hashes), self._cache.rows(batch.forms).take(batch.numbers)
        slots = rows * _SLOTS + (all_tags % np.uint64(_SLOTS)).astype(np.intp)
        filled_for, held = (table.reshape(-1) for table in self._cache.tables)
        lemmas = held.take(slots)
        if len(missing := np.flatnonzero(filled_for.take(slots) != all_tags)):
            pairs = all_tags[missing] + rows[missing].astype(np.uint64)
            _, firsts, inverse = np.unique(pairs, return_index=True, return_inverse=True)
            new = missing[firsts]
            new_tags = np.column_stack([hashes[new] for hashes in tag_hashes])
            forms = [batch.forms[number] for number in batch.numbers[new].tolist()]
            made = np.array(self._make(forms, new_tags), object)
            lemmas[missing] = made[inverse]
            # Where two sets of tags fall on one slot, both arrays must take the same one.
            slots, winners = np.unique(slots[new], return_index=True)
            held[slots], filled_for[slots] = made[winners], all_tags[new[winners]]
        return lemmas

    def _make(self, forms: list[str], tag_hashes: np.ndarray) -> list[str]:
        tables, words = self._tables, Words(spellings(forms), tag_hashes, self._tables.dotless_i)
        keys, entries = first_entries(tables.entries.get(words.keys()))
        is_listed, (changes, cuts, casings) = keys < UNTAGGED_KEY, entries.T
        # A word with none of the corpus's letters is a number, a sign or in another script.
        is_native = words.has_any_of(self._is_letter)
        # These stay in lower case until the last step. An empty one stands for the form itself.
        lemmas = np.where(is_listed | is_native, np.array(words.folded, object), "")
        edited = np.flatnonzero(is_listed & ((changes != NO_CHANGE) | (cuts > 0)))
        own_changes = map(tables.changes.__getitem__, changes[edited].tolist())
        lemmas[edited] = list(
            map(changed, lemmas[edited], cuts[edited].tolist(), own_changes, strict=True)
        )
        for places in _in_parts(~is_listed & is_native):
            lemmas[places] = self._edited(words.subset(places))
        for places in _in_parts((keys >= EXACT_KEYS.stop) & (is_listed | is_native)):
            casings[places] = self._best_casings(words.subset(places), lemmas[places].tolist())
        for at in np.flatnonzero((casings != Casing.LOWER) & (lemmas != "")).tolist():
            lemmas[at] = cased(lemmas[at], words.written[at], words.folded[at], casings.item(at))
        return [lemma or form or BLANK for lemma, form in zip(lemmas.tolist(), forms, strict=True)]

    def _edited(self, words: Words) -> list[str]:
        candidates = edit_candidates(words, self._tables, self._change_hashes, self._usage)
        scores = self._tables.weights["edit"].take(candidates.features).sum(1)
        firsts = candidates.owners.searchsorted(np.arange(len(words)))
        best = np.lexsort((-scores, candidates.owners))[firsts]
        return [candidates.lemmas[at] for at in best.tolist()]

    def _best_casings(self, words: Words, lemmas: list[str]) -> np.ndarray:
        features = casing_features(words, lemmas, self._tables, self._usage)
        weights = self._tables.weights["casing"].reshape(-1, len(Casing))
        return weights.take(features.T, axis=0).sum(0).argmax(1) + 1


def _in_parts(chosen: np.ndarray) -> list[np.ndarray]:
    places = np.flatnonzero(chosen)
    return [places[at : at + _RANKED_AT_ONCE] for at in range(0, len(places), _RANKED_AT_ONCE)]
