"""Training data that mixes the gold corpus with a teacher's probabilities over plain text."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from postagger.errors import PostaggerError
from postagger.forms import fold_case, plain_forms
from postagger.identifiers import looks_like_identifier
from postagger.io.notices import log
from postagger.training.examples import Example
from postagger.training.job import Job
from postagger.training.neural.loop import TrainingData
from postagger.training.teaching.made_up import make_up
from postagger.training.teaching.shards import label_sentences, label_text, read_forms, read_shard

_SHARDS_IN_POOL = 30
_LEAST_COUNT = 3
_MOST_MADE_UP_FOR_EACH_WORD = 12


class DistilledData(TrainingData):
    def __init__(self, corpus: Sequence[Example], job: Job) -> None:
        teacher, text, settings = job.teacher, job.unlabelled, job.settings
        assert teacher is not None
        self._taught, self._tagsets = teacher.tagsets, job.tagsets
        if not any(
            len(set(tags) & set(self._taught.get(column, ()))) > len(tags) / 2
            for column, tags in job.tagsets.items()
        ):
            raise PostaggerError(
                f"The teacher, {teacher.name}, does not use the corpus's tags. "
                "Train it on this corpus first."
            )
        self._most_words = settings.max_text_words
        self._held_out = {_spelling(each.forms) for each in (text.held_out if text else job.dev)}
        self._shards = label_text(teacher, text) if text else []
        self._counts, labelled_words = self._count_words(self._shards)
        if text and not labelled_words:
            raise PostaggerError(
                "The unlabelled text holds no sentences but the dev and test sets'."
            )

        gold = [each for each in corpus if each.weights.any()]
        most = _MOST_MADE_UP_FOR_EACH_WORD * _words_in(gold)
        made_up = make_up(gold, min(settings.least_text - labelled_words, most), settings.seed)
        untagged = [each.forms for each in corpus if not each.weights.any()]
        # These repeat the corpus's words, which must not come to seem common and be spelled out.
        uncounted = [
            *label_sentences(teacher, untagged, "the corpus's untagged sentences"),
            *label_sentences(teacher, made_up.sentences, "made-up text"),
        ]
        self._counts.update(made_up.listed)
        self._shards += uncounted
        self._gold = gold * settings.gold_repeats
        self.model_labelled_words = labelled_words + self._count_words(uncounted)[1]
        self.words = self.model_labelled_words + _words_in(self._gold)
        log.info("The student has %s model-labelled words.", f"{self.model_labelled_words:,}")
        names = " ".join(f"{path.parent.name}/{path.name}" for path in self._shards)
        self.key = hashlib.sha256(names.encode()).hexdigest()

    def _count_words(self, shards: Sequence[Path]) -> tuple[Counter[str], int]:
        """The counts of the commoner words, and the total of all."""
        counts, total = Counter[str](), 0
        for path in shards:
            forms = [form for each in read_forms(path) if self._is_new(each) for form in each]
            counts.update(plain_forms(forms))
            total += len(forms)
            if len(counts) > 20 * max(self._most_words, 10_000):
                counts = Counter(dict(counts.most_common(len(counts) // 2)))
        return counts, total

    def _is_new(self, forms: Sequence[str]) -> bool:
        return _spelling(forms) not in self._held_out

    def common_words(self) -> Counter[str]:
        common = self._counts.most_common(self._most_words)
        return Counter(
            {w: n for w, n in common if n >= _LEAST_COUNT and not looks_like_identifier(w)}
        )

    def pools(self, rng: random.Random) -> Iterator[Sequence[Example]]:
        shards = rng.sample(self._shards, len(self._shards))
        gold = rng.sample(self._gold, len(self._gold))
        count = len(shards) // _SHARDS_IN_POOL + 1
        for number in range(count):
            pool = gold[number::count]
            for path in shards[number::count]:
                examples = read_shard(path, self._taught, self._tagsets)
                pool += [example for example in examples if self._is_new(example.forms)]
            yield pool


def _words_in(examples: Sequence[Example]) -> int:
    return sum(len(example.forms) for example in examples)


def _spelling(forms: Sequence[str]) -> str:
    """What is the same of a sentence however it was cut into words."""
    return fold_case("".join(forms)).replace(" ", "")
