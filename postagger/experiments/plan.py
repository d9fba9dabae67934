"""What a comparison trains: its splits, nested shares of each, and a trial for each model."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import msgspec

from postagger.corpus.parts import Split, cross_folds, digest, hold_out, partition, shuffled_runs
from postagger.errors import PostaggerError
from postagger.experiments.trials import Trial
from postagger.experiments.variants import Variant
from postagger.sentence import Sentence, count_words, filled_columns
from postagger.settings import Circumstances, Settings
from postagger.training.choice import choose_columns
from postagger.training.fitting import segmenter_members
from postagger.training.job import Job

_TEST_SHARE = 0.1


class Place(NamedTuple):
    """Where a trial stands in the comparison."""

    name: str
    share: float
    repeat: int
    fold: int

    @property
    def described(self) -> str:
        return f"{self.name} on {100 * self.share:g}%"


def make_splits(split: Split, folds: int, settings: Settings, *, picks: bool) -> list[Split]:
    """A dev set that `picks` settings must lie outside every fold's test set."""
    if folds:
        if picks and not split.dev:
            split.train, split.dev = hold_out(split.train, settings.holdout, settings.seed, "dev")
        pairs = cross_folds(split.train, folds, settings.seed)
        splits = [Split(rest, split.dev, held) for rest, held in pairs]
    else:
        if not split.test:
            split.train, split.test = hold_out(split.train, _TEST_SHARE, settings.seed, "test")
        splits = [split]
    for each in splits:
        if not each.dev:
            each.train, each.dev = hold_out(each.train, settings.holdout, settings.seed, "dev")
    return splits


@dataclass
class Plan:
    variants: Sequence[Variant]
    splits: Sequence[Split]
    # Smallest first. The largest gives the main result.
    shares: Sequence[float]
    seeds: int
    # Of the order in which sentences join the shares.
    seed: int

    def training_set(self, fold: int, share: float) -> list[Sentence]:
        """Each share holds all the smaller ones."""
        whole = self.splits[fold].train
        count = max(2, round(share * len(whole)))
        return partition(whole, shuffled_runs(len(whole), self.seed)[:count])[1]

    def trials(
        self, column: str, circumstances: Circumstances, cores: int, device: str
    ) -> dict[Place, Trial]:
        trials: dict[Place, Trial] = {}
        if not self.variants:
            return trials
        count = len(self.variants) * len(self.splits) * len(self.shares) * self.seeds
        threads = max(1, cores // count)
        for (fold, split), share in product(enumerate(self.splits), self.shares):
            whole = self.training_set(fold, share)
            train, dev = ([each.bare() for each in part] for part in (whole, split.dev))
            if share < 1 and column not in filled_columns(train):
                raise PostaggerError(f"The share {share:g} has no {column} tags. Try larger ones.")
            tagsets, derived = choose_columns(train, [column])
            # A smaller share's models are never saved, so only their lemmas need a segmenter.
            segmenter = segmenter_members(whole) if derived or share == self.shares[-1] else {}
            key = f"{digest(train)} {digest(dev)}"
            for variant, repeat in product(self.variants, range(self.seeds)):
                settings = variant.settings
                seeded = msgspec.structs.replace(settings, seed=settings.seed + repeat)
                job = Job(variant.kind, seeded, train, dev, tagsets, circumstances, threads, device)
                job.derived = derived
                trials[Place(variant.name, share, repeat, fold)] = Trial(job, segmenter, key)
        return trials

    def describe(self) -> dict[str, Any]:
        trains = [self.training_set(fold, self.shares[-1]) for fold in range(len(self.splits))]
        repeated = 0
        for train, split in zip(trains, self.splits, strict=True):
            known = {tuple(sentence.forms) for sentence in train}
            repeated += sum(tuple(sentence.forms) in known for sentence in split.test)
        tests = [sentence for split in self.splits for sentence in split.test]
        parts = {"train": trains[0], "dev": self.splits[0].dev, "test": tests}
        sizes = {
            name: {"sentences": len(part), "words": count_words(part), "digest": digest(part)}
            for name, part in parts.items()
        }
        return {
            **sizes,
            "test_sentences_in_training": repeated,
            "share": self.shares[-1],
            "seed": self.seed,
            "folds": len(self.splits) if len(self.splits) > 1 else 0,
            "seeds": self.seeds,
        }
