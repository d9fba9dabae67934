"""Learning which tags of different columns go together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from postagger.columns import COLUMNS
from postagger.model.file import ModelFile
from postagger.model.schema import Agreement
from postagger.sentence import Sentence, flat_labels
from postagger.tagging.numbering import tag_numbers
from postagger.tagging.tagger import Tagger
from postagger.training.job import Job

# A combination is taken for a slip of the pen if it has under this share of each side's words.
_LEAST_SHARE = 0.002
# It must also occur once with all its tags in the corpus, or this often with one of the model's.
_LEAST_GUESSED = 3


def completed_tags(model: ModelFile, sentences: Sequence[Sentence]) -> dict[str, list[str]]:
    """Every word's tag in each column: the corpus's, or the model's where the corpus has none."""
    columns = list(model.manifest.tags)
    lacks = [any(None in each.labels(column) for column in columns) for each in sentences]
    guessed: dict[str, list[str]] = {column: [] for column in columns}
    if any(lacks):
        guessed = Tagger(model, columns).predict_all(list(compress(sentences, lacks)))
    places = np.flatnonzero(np.repeat(lacks, list(map(len, sentences)))).tolist()
    completed = {}
    for column in columns:
        guess_at = dict(zip(places, guessed[column], strict=True))
        labels = enumerate(flat_labels(sentences, column))
        completed[column] = [label or guess_at[at] for at, label in labels]
    return completed


def learn_agreement(job: Job, tags: Mapping[str, Sequence[str]]) -> dict[str, Agreement]:
    """For each column that follows others, the combinations in `tags` and in the base model."""
    agreement = {}
    for column in job.tagsets:
        if not (leaders := [c for c in COLUMNS[column].follows if c in job.tagsets]):
            continue
        combinations = set()
        if job.base and (earlier := job.base.manifest.agreement.get(column)):
            kept = [name in job.tagsets for name in earlier.leaders]
            if any(kept):
                leaders = list(compress(earlier.leaders, kept))
                combinations = {
                    tuple(compress(each, [*kept, True])) for each in earlier.combinations
                }
        elif job.base and {column, *leaders} <= job.base.manifest.tags.keys():
            continue  # of format 1: a small corpus would forbid much of what the model knows
        combinations |= _usual_combinations(job, tags, [*leaders, column])
        if combinations:
            agreement[column] = Agreement(leaders=leaders, combinations=sorted(combinations))
    return agreement


def _usual_combinations(
    job: Job, tags: Mapping[str, Sequence[str]], columns: Sequence[str]
) -> set[tuple[int, ...]]:
    numbers = [{tag: n for n, tag in enumerate(job.tagsets[column])} for column in columns]
    words = list(
        zip(
            *(map(own.__getitem__, tags[c]) for own, c in zip(numbers, columns, strict=True)),
            strict=True,
        )
    )
    is_gold = np.all([tag_numbers(job.train, c, job.tagsets[c]) >= 0 for c in columns], axis=0)
    in_gold = {word for word, gold in zip(words, is_gold.tolist(), strict=True) if gold}
    leading, own = Counter(word[:-1] for word in words), Counter(word[-1] for word in words)
    return {
        each
        for each, count in Counter(words).items()
        if count >= _LEAST_SHARE * min(leading[each[:-1]], own[each[-1]])
        and (each in in_gold or count >= _LEAST_GUESSED)
    }
