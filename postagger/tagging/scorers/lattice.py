"""The forward-backward algorithm, for many sentences at once, over each word's plausible tags.

A path gives each word of a sentence one of its candidate tags. Its weight is the product of those
candidates' own odds and of the odds of each transition, the one that closes the sentence included.
A candidate's marginal is the share of all paths' weight that passes through it.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from postagger.features.hashing import neighbours

# The odds of tags after histories. A history is the tags before, as the digits of one number in
# base `tags + 1`, with the latest last. The digit `tags` lies beyond either end of a sentence.
Transitions = Callable[[np.ndarray, np.ndarray], np.ndarray]

_TINY = np.finfo(float).tiny  # no link leaves a sentence's last place, so its sum is zero


class Candidates(NamedTuple):
    """Those of all words, end to end. Each word has at least one."""

    counts: np.ndarray  # [words]
    tags: np.ndarray
    odds: np.ndarray


class _Runs:
    """Items that lie end to end, so many for each owner."""

    def __init__(self, counts: np.ndarray) -> None:
        self.counts, self.bounds = counts, np.append(0, counts.cumsum())
        self.owners = np.arange(len(counts)).repeat(counts)
        self.ranks = np.arange(len(self.owners)) - self.bounds.take(self.owners)


class _Lattice:
    """A place is a word, or either end of a sentence. Places are ordered by step, then by sentence.

    A state is a choice of candidates for a place and for those just before it, `order` in all. A
    link leads from a state to one at the next place that agrees with it.
    """

    def __init__(
        self, given: Candidates, lengths: np.ndarray, tags: int, order: int, odds_of: Transitions
    ) -> None:
        sentences = _Runs(lengths + 2)
        by_step = sentences.ranks.argsort(kind="stable")
        self.steps = np.append(0, np.bincount(sentences.ranks).cumsum())
        is_word = np.ones(len(by_step), bool)
        is_word[sentences.bounds[:-1]] = is_word[sentences.bounds[1:] - 1] = False
        word_at = np.append(np.where(is_word, is_word.cumsum() - 1, -1), -1)
        # [order + 1, places]: each place's word and then those before it, or -1 for none.
        words = word_at.take(neighbours(sentences.counts, order, by_step).T[order::-1])
        counts = np.append(given.counts, 1).take(words)
        firsts = np.append(0, given.counts.cumsum()).take(words)
        tag_of = np.append(given.tags, tags)

        self.states = states = _Runs(counts[:order].prod(0))
        choices, rest = [], states.ranks
        for own_counts, own_firsts in zip(counts[:order], firsts, strict=False):
            rest, choice = np.divmod(rest, own_counts.take(states.owners))
            choices.append(own_firsts.take(states.owners) + choice)
        histories = np.ravel_multi_index(tuple(tag_of.take(choices[::-1])), [tags + 1] * order)
        self.candidate_of_state = own = choices[0]

        self.links = links = _Runs(counts.prod(0) * (sentences.ranks.take(by_step) > 0))
        numbers = by_step.argsort()
        self.closing_places = numbers.take(sentences.bounds[1:] - 1)
        before = states.bounds.take(numbers.take(by_step - 1))
        self.sources = before.take(links.owners) + links.ranks // counts[0].take(links.owners)
        self.targets = links.ranks % states.counts.take(links.owners)
        self.targets += states.bounds.take(links.owners)
        self.odds = odds_of(histories.take(self.sources), tag_of.take(own).take(self.targets))
        self.odds *= np.append(given.odds, 1).take(own).take(self.targets)

    def weights(self, *, forward: bool) -> np.ndarray:
        """For each state, the weight of the paths up to it or from it on, scaled for each place."""
        states, steps = self.states, list(pairwise(self.steps.tolist()))
        is_origin = np.zeros(len(states.counts))
        is_origin[slice(*steps[0]) if forward else self.closing_places] = 1
        weights = is_origin.take(states.owners)
        read, written = (self.sources, self.targets) if forward else (self.targets, self.sources)
        # The places whose links are followed, and those whose states they lead to.
        turns = [(later, later if forward else earlier) for earlier, later in pairwise(steps)]
        for (first_linked, last_linked), (first, last) in turns if forward else reversed(turns):
            links = slice(self.links.bounds[first_linked], self.links.bounds[last_linked])
            start, stop = states.bounds[first], states.bounds[last]
            carried = weights.take(read[links]) * self.odds[links]
            # Unlike a matrix product, these add in one order whatever else is in the batch.
            sums = np.bincount(written[links] - start, carried, stop - start)
            owners = states.owners[start:stop] - first
            weights[start:stop] += sums / (np.bincount(owners, sums) + _TINY).take(owners)
        return weights


def marginals(
    given: Candidates, lengths: np.ndarray, tags: int, order: int, odds_of: Transitions
) -> np.ndarray:
    """The probability of each candidate, where a transition depends on `order` earlier tags."""
    lattice = _Lattice(given, lengths, tags, order, odds_of)
    through = lattice.weights(forward=True) * lattice.weights(forward=False)
    totals = np.bincount(lattice.states.owners, through).take(lattice.states.owners)
    return np.bincount(lattice.candidate_of_state, through / totals)[:-1]
