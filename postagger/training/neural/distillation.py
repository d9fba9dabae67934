"""Training data that mixes the gold corpus with a teacher's probabilities over plain text."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator, Sequence

from postagger.errors import PostaggerError
from postagger.forms import plain_forms
from postagger.training.examples import Example
from postagger.training.job import Job, Teaching
from postagger.training.neural.teacher import label_text, read_forms, read_shard

_SHARDS_IN_POOL = 30
_MOST_WORDS, _LEAST_COUNT = 40_000, 3


class DistilledData:
    def __init__(self, gold: Sequence[Example], teaching: Teaching, job: Job) -> None:
        self._taught, self._tagsets = teaching.teacher.manifest.tags, job.tagsets
        if not any(
            len(set(tags) & set(self._taught.get(column, ()))) > len(tags) / 2
            for column, tags in job.tagsets.items()
        ):
            raise PostaggerError(
                f"The teacher, {teaching.teacher.name}, does not use the corpus's tags. "
                "Train it on this corpus first."
            )
        self._gold = list(gold) * job.settings.gold_repeats
        self._shards = label_text(teaching, job.threads)
        names = " ".join(f"{path.parent.name}/{path.name}" for path in self._shards)
        self.key = hashlib.sha256(names.encode()).hexdigest()

        self._counts = Counter[str]()
        self.labelled_words = 0
        for path in self._shards:
            forms = plain_forms([form for sentence in read_forms(path) for form in sentence])
            self._counts.update(forms)
            self.labelled_words += len(forms)
            if len(self._counts) > 20 * _MOST_WORDS:
                self._counts = Counter(dict(self._counts.most_common(10 * _MOST_WORDS)))
        if not self.labelled_words:
            raise PostaggerError("The unlabelled text holds no sentences.")
        self.words = self.labelled_words + sum(len(example.forms) for example in self._gold)

    def common_words(self) -> Counter[str]:
        common = self._counts.most_common(_MOST_WORDS)
        return Counter({word: count for word, count in common if count >= _LEAST_COUNT})

    def pools(self, rng: random.Random) -> Iterator[Sequence[Example]]:
        shards = rng.sample(self._shards, len(self._shards))
        gold = rng.sample(self._gold, len(self._gold))
        count = -(-len(shards) // _SHARDS_IN_POOL)
        for number in range(count):
            pool = gold[number::count]
            for path in shards[number::count]:
                pool += read_shard(path, self._taught, self._tagsets)
            yield pool
