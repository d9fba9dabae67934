"""Training data that mixes the gold corpus with a teacher's probabilities over plain text."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator, Sequence

from postagger.errors import PostaggerError
from postagger.forms import fold_case, plain_forms
from postagger.identifiers import looks_like_identifier
from postagger.training.examples import Example
from postagger.training.job import Job
from postagger.training.neural.loop import TrainingData
from postagger.training.neural.teacher import label_text, read_forms, read_shard

_SHARDS_IN_POOL = 30
_MOST_WORDS, _LEAST_COUNT = 40_000, 3


class DistilledData(TrainingData):
    def __init__(self, gold: Sequence[Example], job: Job) -> None:
        assert job.teacher is not None and job.unlabelled is not None
        self._taught, self._tagsets = job.teacher.manifest.tags, job.tagsets
        if not any(
            len(set(tags) & set(self._taught.get(column, ()))) > len(tags) / 2
            for column, tags in job.tagsets.items()
        ):
            raise PostaggerError(
                f"The teacher, {job.teacher.name}, does not use the corpus's tags. "
                "Train it on this corpus first."
            )
        self._gold = list(gold) * job.settings.gold_repeats
        self._shards = label_text(job.teacher, job.unlabelled, job.threads)
        self._held_out = {_spelling(each.forms) for each in job.unlabelled.held_out}
        names = " ".join(f"{path.parent.name}/{path.name}" for path in self._shards)
        self.key = hashlib.sha256(names.encode()).hexdigest()

        self._counts = Counter[str]()
        labelled_words = 0
        for path in self._shards:
            forms = plain_forms(
                [form for each in read_forms(path) if self._is_new(each) for form in each]
            )
            self._counts.update(forms)
            labelled_words += len(forms)
            if len(self._counts) > 20 * _MOST_WORDS:
                self._counts = Counter(dict(self._counts.most_common(10 * _MOST_WORDS)))
        if not labelled_words:
            raise PostaggerError(
                "The unlabelled text holds no sentences but the dev and test sets'."
            )
        self.model_labelled_words = labelled_words
        self.words = labelled_words + sum(len(example.forms) for example in self._gold)

    def _is_new(self, forms: Sequence[str]) -> bool:
        return _spelling(forms) not in self._held_out

    def common_words(self) -> Counter[str]:
        common = self._counts.most_common(_MOST_WORDS)
        return Counter(
            {w: n for w, n in common if n >= _LEAST_COUNT and not looks_like_identifier(w)}
        )

    def pools(self, rng: random.Random) -> Iterator[Sequence[Example]]:
        shards = rng.sample(self._shards, len(self._shards))
        gold = rng.sample(self._gold, len(self._gold))
        count = -(-len(shards) // _SHARDS_IN_POOL)
        for number in range(count):
            pool = gold[number::count]
            for path in shards[number::count]:
                examples = read_shard(path, self._taught, self._tagsets)
                pool += [example for example in examples if self._is_new(example.forms)]
            yield pool


def _spelling(forms: Sequence[str]) -> str:
    """What is the same of a sentence however it was cut into words."""
    return fold_case("".join(forms)).replace(" ", "")
