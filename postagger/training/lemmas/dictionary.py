"""The corpus's distinct words with their tags and lemmas, and the tables that list them."""

import operator
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from postagger.features.hashing import HashedStrings, HashTable, joined
from postagger.forms import LONGEST_FORM, fold_case
from postagger.identifiers import looks_like_identifier
from postagger.model.lemmas import Change, LemmaTables
from postagger.sentence import Sentence, flat_labels
from postagger.tagging.lemmas.candidates import EXACT_KEYS, FOLDED_KEYS, Words, possible_cuts
from postagger.tagging.lemmas.edits import Casing, cased, lowered, spelling
from postagger.training.lemmas.changes import find_edits
from postagger.training.privacy import RARE_BELOW

_TYPO = "Typo=Yes"
_LEAST_YIELD = 0.004
# Those of a word's keys that hold all its tags. The next key after each holds only the first tag.
_FINE_KEYS = np.array([EXACT_KEYS.start, FOLDED_KEYS.start])


class Dictionary:
    """An item is a word with one set of tags and one lemma. Its arrays have a row for each item."""

    def __init__(
        self, sentences: Sequence[Sentence], tags: Mapping[str, Sequence[str]], start: LemmaTables
    ) -> None:
        """`tags` has every word's tag in each column. The tables will add to those of `start`."""
        forms = [form for sentence in sentences for form in sentence.forms]
        typos = [_TYPO in (feats or "") for feats in flat_labels(sentences, "feats")]
        own_tags = zip(*map(tags.__getitem__, start.columns), strict=True)
        seen = Counter(zip(forms, flat_labels(sentences, "lemma"), typos, own_tags, strict=True))
        # A typo that is made once may be another word, as `leaned` is for `learned`.
        made = Counter(fold_case(form) for form, typo in zip(forms, typos, strict=True) if typo)
        items = [
            (word, unicodedata.normalize("NFC", lemma), typo, tagged, count)
            for (form, lemma, typo, tagged), count in seen.items()
            if (word := spelling(form))
            and lemma
            and not (typo and made[fold_case(form)] == 1)
            and len(lemma) <= LONGEST_FORM
            and not looks_like_identifier(lemma)
        ]
        written, lemmas, is_typo, tagged, counts = list(zip(*items, strict=True)) or [()] * 5
        self.counts = np.array(counts, np.intp)
        letters = Counter("".join(map(operator.mul, map(fold_case, written), counts, strict=True)))
        common = {each for each, count in letters.items() if count >= RARE_BELOW and each.isalpha()}
        alphabet = "".join(sorted(common.union(start.alphabet)))
        dotless_i = start.dotless_i if start.alphabet else 10 * letters["ı"] > letters["i"]
        tag_hashes = HashedStrings([tag for each in tagged for tag in each]).whole
        self.words = Words(written, tag_hashes.reshape(-1, len(start.columns)), dotless_i)
        self._possible_cuts = possible_cuts(self.words)

        self.folded_lemmas = [lowered(lemma, dotless_i) for lemma in lemmas]
        spelled = zip(lemmas, self.folded_lemmas, written, self.words.folded, strict=True)
        # [items, casings]: which casings give the lemma.
        fits = [
            cased(lower, word, folded, casing) == lemma
            for lemma, lower, word, folded in spelled
            for casing in Casing
        ]
        self.right_casings = np.array(fits, bool).reshape(-1, len(Casing))
        # No casing gives `iPhone` from `iphones`, so there the edit itself brings the capitals.
        has_casing = self.right_casings.any(1)
        for item in np.flatnonzero(~has_casing).tolist():
            self.folded_lemmas[item] = lemmas[item]
        # The others are only listed, and teach nothing about unseen words.
        self.is_regular = has_casing & ~np.array(is_typo, bool)

        pairs = list(zip(self.words.folded, self.folded_lemmas, strict=True))
        uses = Counter[tuple[str, str]]()
        for pair, count in zip(pairs, counts, strict=True):
            uses[pair] += count
        edits = list(map(find_edits(uses).__getitem__, pairs))
        changes = list(dict.fromkeys([Change(), *start.changes, *(edit.change for edit in edits)]))
        number_of = {change: number for number, change in enumerate(changes)}
        self._changes = np.array([number_of[edit.change] for edit in edits], np.intp)
        self._cuts = np.array([edit.cut for edit in edits], np.intp)
        self._start = replace(start, changes=changes, alphabet=alphabet, dotless_i=dotless_i)

    def tables(self, chosen: np.ndarray) -> LemmaTables:
        """The tables that list the chosen items. They have the weights of the starting ones."""
        start, casings = self._start, self.right_casings.argmax(1) + 1
        rows = np.column_stack([self._changes, self._cuts, casings])
        regular = chosen & self.is_regular
        return replace(
            start,
            entries=self._entries(np.flatnonzero(chosen), rows[chosen]),
            known=_over(self._known(regular, casings), start.known),
            triggers=self._triggers(regular),
        )

    def _entries(self, items: np.ndarray, rows: np.ndarray) -> HashTable:
        """A key with all tags gets an entry only where the key after it would give another."""
        keys, counts = self.words.keys()[items], self.counts[items]
        coarse = _commonest(np.delete(keys, _FINE_KEYS, axis=1), rows, counts)
        old = self._still_valid(items, keys, coarse)
        own = _commonest(keys[:, _FINE_KEYS], rows, counts).get(keys[:, _FINE_KEYS])
        differs = (own != coarse.get(keys[:, _FINE_KEYS + 1])).any(2)
        needed = differs | old.get(keys[:, _FINE_KEYS]).any(2)
        return _over(HashTable.of(keys[:, _FINE_KEYS][needed], own[needed]), _over(coarse, old))

    def _still_valid(self, items: np.ndarray, keys: np.ndarray, new: HashTable) -> HashTable:
        """The starting entries, less those of any case of a word that now has another lemma."""
        old, in_any_case = self._start.entries, keys[:, FOLDED_KEYS.stop - 1]
        before, now = old.get(in_any_case), new.get(in_any_case)
        words = self.words.subset(items[before.any(1) & (before != now)[:, :2].any(1)])
        outdated = [
            Words(list(map(recase, words.written)), words.tag_hashes, words.dotless_i).keys()
            for recase in (str.lower, str.capitalize, str.upper)
        ]
        kept = ~np.isin(old.keys, outdated)
        return HashTable.of(old.keys[kept], old.rows[:-1][kept])

    def _known(self, chosen: np.ndarray, casings: np.ndarray) -> HashTable:
        lemmas = HashedStrings(self.folded_lemmas).whole[chosen]
        keys = np.concatenate([lemmas, joined(lemmas, self.words.tag[chosen])])
        forms, counts = (
            np.tile(each[chosen], 2) for each in (self.words.hashed.whole, self.counts)
        )
        usual = _commonest(keys[:, None], np.tile(casings[chosen], 2)[:, None], counts)
        distinct = np.unique(joined(keys, forms), return_index=True)[1]
        forms_of_each = np.unique(keys[distinct], return_counts=True)[1].clip(max=255)
        return HashTable.of(usual.keys, np.column_stack([forms_of_each, usual.rows[:-1]]))

    def _triggers(self, chosen: np.ndarray) -> HashTable:
        """An edit that keeps a stem is tried wherever its tag and the letters at its cut recur.

        Where training saw those letters open endings of many lengths, as in Turkish, it is tried
        on somewhat longer endings too. One that would hardly ever be right is not tried at all.
        """
        cuts, old = self._possible_cuts, self._start.triggers
        among = chosen[cuts.owners]
        made = among & (cuts.lengths == self._cuts[cuts.owners])
        uses: dict[tuple[int, int], list[int]] = {}
        triggers = zip(
            cuts.keys[made].tolist(), self._changes[cuts.owners[made]].tolist(), strict=True
        )
        for trigger, length in zip(triggers, cuts.lengths[made].tolist(), strict=True):
            uses.setdefault(trigger, []).append(length)
        chances = Counter(zip(cuts.keys[among].tolist(), cuts.lengths[among].tolist(), strict=True))
        longest = {
            (key, change): max(lengths) + len(set(lengths)) - 1
            for (key, change), lengths in uses.items()
            if len(lengths) >= _LEAST_YIELD * sum(chances[key, length] for length in set(lengths))
        }
        for key, (change, cut) in zip(old.keys.tolist(), old.rows.tolist(), strict=False):
            longest[key, change] = max(cut, longest.get((key, change), 0))
        rows = np.array([(change, cut) for (_, change), cut in longest.items()], np.intp)
        return HashTable.of(np.array([key for key, _ in longest], np.uint64), rows.reshape(-1, 2))


def _commonest(keys: np.ndarray, rows: np.ndarray, counts: np.ndarray) -> HashTable:
    """For each distinct key, the row that has the highest total count with it.

    Each row and count goes with a row of keys.
    """
    rows, counts = (each.repeat(keys.shape[1], axis=0) for each in (rows, counts))
    keys = keys.ravel()
    pairs = joined(keys, *rows.T)
    _, firsts, inverse = np.unique(pairs, return_index=True, return_inverse=True)
    ranked = firsts[np.lexsort((firsts, -np.bincount(inverse, counts, len(firsts))))]
    return _first_of_each(keys[ranked], rows[ranked])


def _over(new: HashTable, old: HashTable) -> HashTable:
    return _first_of_each(np.append(new.keys, old.keys), np.vstack([new.rows[:-1], old.rows[:-1]]))


def _first_of_each(keys: np.ndarray, rows: np.ndarray) -> HashTable:
    distinct, firsts = np.unique(keys, return_index=True)
    return HashTable.of(distinct, rows[firsts])
