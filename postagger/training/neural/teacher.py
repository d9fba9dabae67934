"""A teacher's pass over unlabelled text, kept on disk in shards so that it is paid for once."""

import hashlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from postagger.io.downloads import cache_folder
from postagger.io.notices import log, progress
from postagger.io.outputs import make_folder, replace_file
from postagger.io.workers import map_in_order
from postagger.model.file import ModelFile
from postagger.sentence import cut
from postagger.tagging.tagger import Tagger
from postagger.text.layouts import Block
from postagger.training.examples import TARGET_WIDTH, Example, Tagsets, best_guesses, cut_examples
from postagger.training.job import UnlabelledText

_LONGEST_SENTENCE = 200


def label_text(model: ModelFile, text: UnlabelledText, threads: int) -> list[Path]:
    """The shards for a text. Each is named by a digest of the teacher and of its own text."""
    teacher = Tagger(model, list(model.manifest.tags))
    state = hashlib.sha256(repr(teacher.model.manifest.temperatures).encode())
    for _, data in sorted(teacher.model.members.items()):
        state.update(data)
    folder = cache_folder() / "teacher" / state.hexdigest()[:24]
    make_folder(folder)

    def shards() -> Iterator[tuple[Block, Path]]:
        for block in text.blocks():
            name = hashlib.sha256(f"{block.layout} {block.text}".encode()).hexdigest()[:24]
            yield block, folder / f"{name}.npz"

    paths = [path for _, path in shards()]
    missing = sum(not path.exists() for path in paths)
    log.info("The teacher has %d of %d shards left to label, in %s.", missing, len(paths), folder)
    if missing:
        left = (shard for shard in shards() if not shard[1].exists())
        with progress("Labelling", missing) as advance:
            for _ in map_in_order(partial(_label, teacher), left, min(threads, missing)):
                advance(1)
    return paths


def _label(teacher: Tagger, shard: tuple[Block, Path]) -> None:
    block, path = shard
    distinct = {tuple(sentence.forms): sentence for sentence in teacher.split(block)}
    sentences = [each for each in distinct.values() if 0 < len(each) <= _LONGEST_SENTENCE]
    sentences.sort(key=len)  # a transformer batches sentences of one length
    arrays: dict[str, np.ndarray] = {}
    for column, guesses in best_guesses(teacher, sentences, calibrated=True).items():
        arrays |= {f"tags-{column}": guesses.tags, f"weights-{column}": guesses.weights}
    forms = "\n".join(form for sentence in sentences for form in sentence.forms)
    arrays["forms"] = np.frombuffer(forms.encode(), np.uint8)
    arrays["lengths"] = np.array([len(sentence) for sentence in sentences], np.int32)
    with replace_file(path, private=True) as stream:
        np.savez(stream, allow_pickle=False, **arrays)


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
