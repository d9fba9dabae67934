"""A teacher's pass over unlabelled text, kept on disk in shards so that it is paid for once."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from postagger.batching import batched, cut
from postagger.io.notices import log, progress
from postagger.io.outputs import replace_file
from postagger.io.workers import map_in_order
from postagger.sentence import Sentence
from postagger.training.examples import TARGET_WIDTH, Example, Tagsets, cut_examples
from postagger.training.job import UnlabelledText
from postagger.training.neural.guesses import Scores, best_guesses
from postagger.training.segmenter.unlabelled import blocks_not_held_out
from postagger.training.teaching.teacher import Teacher

_LONGEST_SENTENCE = 200
_WORDS_IN_SHARD = 10_000


class _Shard(NamedTuple):
    path: Path
    sentences: Sequence[Sentence]


def label_text(teacher: Teacher, text: UnlabelledText) -> list[Path]:
    def shards() -> Iterator[_Shard]:
        return (_shard(teacher, teacher.split(block)) for block in blocks_not_held_out(text))

    return _label_missing(teacher, shards, "text")


def label_sentences(teacher: Teacher, sentences: Iterable[list[str]], what: str) -> list[Path]:
    shards = [_shard(teacher, each) for each in batched(map(Sentence, sentences), _WORDS_IN_SHARD)]
    return _label_missing(teacher, lambda: shards, what) if shards else []


def _shard(teacher: Teacher, sentences: Sequence[Sentence]) -> _Shard:
    """It is named by its words as they are split."""
    words = "\n".join("\t".join(each.forms) for each in sentences).encode(errors="surrogatepass")
    return _Shard(teacher.folder / f"{hashlib.sha256(words).hexdigest()[:24]}.npz", sentences)


def _label_missing(
    teacher: Teacher, shards: Callable[[], Iterable[_Shard]], what: str
) -> list[Path]:
    paths = [shard.path for shard in shards()]
    missing = sum(not path.exists() for path in paths)
    log.info(
        "The teacher has %d of %d shards of %s left to label, in %s.",
        *(missing, len(paths), what, teacher.folder),
    )
    if missing:
        label = partial(_label, teacher.load(), teacher.temperatures)
        left = (each for each in shards() if not each.path.exists())
        with progress("Labelling", missing) as advance:
            for _ in map_in_order(label, left, min(teacher.workers, missing)):
                advance(1)
    return paths


def _label(scores_of: Scores, temperatures: Mapping[str, float], shard: _Shard) -> None:
    path, given = shard
    distinct = {tuple(sentence.forms): sentence for sentence in given}
    sentences = [each for each in distinct.values() if 0 < len(each) <= _LONGEST_SENTENCE]
    sentences.sort(key=len)  # a transformer batches sentences of one length
    arrays: dict[str, np.ndarray] = {}
    for column, guesses in best_guesses(scores_of, sentences, temperatures).items():
        arrays |= {f"tags-{column}": guesses.tags, f"weights-{column}": guesses.weights}
    forms = "\n".join(form for sentence in sentences for form in sentence.forms)
    arrays["forms"] = np.frombuffer(forms.encode(), np.uint8)
    arrays["lengths"] = np.array([len(sentence) for sentence in sentences], np.int32)
    with replace_file(path, private=True) as stream:
        np.savez_compressed(stream, allow_pickle=False, **arrays)


def read_forms(path: Path) -> list[list[str]]:
    with np.load(path) as shard:
        return cut(shard["forms"].tobytes().decode().split("\n"), shard["lengths"].tolist())


def read_shard(path: Path, taught: Tagsets, tagsets: Tagsets) -> list[Example]:
    """The shard's examples, with the teacher's tags renumbered as the student's."""
    if not (forms := read_forms(path)):
        return []
    shape = (sum(map(len, forms)), len(tagsets), TARGET_WIDTH)
    tags, weights = np.zeros(shape, np.int16), np.zeros(shape, np.float16)
    with np.load(path) as shard:
        for index, (column, names) in enumerate(tagsets.items()):
            if column in taught:
                known = {name: number for number, name in enumerate(names)}
                numbers = np.array([known.get(name, -1) for name in taught[column]])
                guessed = numbers.take(shard[f"tags-{column}"], mode="clip")
                tags[:, index] = guessed.clip(0)
                weights[:, index] = shard[f"weights-{column}"] * (guessed >= 0)
    return cut_examples(forms, tags, weights)
