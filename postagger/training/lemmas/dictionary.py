"""The corpus's distinct words with their tags and lemmas, and the tables that list them."""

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
from postagger.tagging.lemmas.edits import Casing, cased, spelling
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
        items = [
            (word, unicodedata.normalize("NFC", lemma), typo, tagged, count)
            for (form, lemma, typo, tagged), count in seen.items()
            if (word := spelling(form))
            and lemma
            and len(lemma) <= LONGEST_FORM
            and not looks_like_identifier(lemma)
        ]
        written, self.lemmas, is_typo, tagged, counts = list(zip(*items, strict=True)) or [()] * 5
        self.is_typo, self.counts = np.array(is_typo, bool), np.array(counts, np.intp)
        tag_hashes = HashedStrings([tag for each in tagged for tag in each]).whole
        self.words = Words(written, tag_hashes.reshape(-1, len(start.columns)))
        self._possible_cuts = possible_cuts(self.words)
        self.folded_lemmas = list(map(fold_case, self.lemmas))

        pairs = list(zip(self.words.folded, self.folded_lemmas, strict=True))
        uses = Counter[tuple[str, str]]()
        for pair, count in zip(pairs, counts, strict=True):
            uses[pair] += count
        edits = list(map(find_edits(uses).__getitem__, pairs))
        changes = list(dict.fromkeys([Change(), *start.changes, *(edit.change for edit in edits)]))
        number_of = {change: number for number, change in enumerate(changes)}
        self._changes = np.array([number_of[edit.change] for edit in edits], np.intp)
        self._cuts = np.array([edit.cut for edit in edits], np.intp)
        # [items, casings]: which casings give the lemma.
        self.right_casings = np.array(
            [
                [cased(folded, word, casing) == lemma for casing in Casing]
                for folded, word, lemma in zip(
                    self.folded_lemmas, written, self.lemmas, strict=True
                )
            ],
            bool,
        ).reshape(-1, len(Casing))
        letters = Counter("".join(word * count for (word, _), count in uses.items()))
        common = {each for each, count in letters.items() if count >= RARE_BELOW and each.isalpha()}
        alphabet = "".join(sorted(common.union(start.alphabet)))
        self._start = replace(start, changes=changes, alphabet=alphabet)

    def tables(self, chosen: np.ndarray) -> LemmaTables:
        """The tables that list the chosen items. They have the weights of the starting ones."""
        start, right = self._start, self.right_casings
        casings = np.where(right.any(1), right.argmax(1) + 1, Casing.AS_WRITTEN)
        rows = np.column_stack([self._changes, self._cuts, casings])
        sound = chosen & ~self.is_typo
        return replace(
            start,
            entries=self._entries(self.words.keys()[chosen], rows[chosen], self.counts[chosen]),
            known=_over(self._known(sound, casings), start.known),
            triggers=self._triggers(sound),
        )

    def _entries(self, keys: np.ndarray, rows: np.ndarray, counts: np.ndarray) -> HashTable:
        """A key with all tags gets an entry only where the key after it would give another.

        So an entry with one tag stands for others too, and a starting model's is never replaced.
        """
        old = self._start.entries
        coarse = np.delete(keys, _FINE_KEYS, axis=1)
        entries = _over(old, _commonest(coarse, rows, counts))
        fine = _commonest(keys[:, _FINE_KEYS], rows, counts)
        own, following = fine.get(keys[:, _FINE_KEYS]), entries.get(keys[:, _FINE_KEYS + 1])
        needed = (own != following).any(2) | old.get(keys[:, _FINE_KEYS]).any(2)
        return _over(HashTable.of(keys[:, _FINE_KEYS][needed], own[needed]), entries)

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
