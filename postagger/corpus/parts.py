"""Gathering the train, dev and test sets, with a seeded share held out for a missing one."""

import hashlib
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

from postagger.corpus.formats import ReadOptions
from postagger.corpus.overlap import is_copy
from postagger.corpus.part_names import UNSPLIT
from postagger.corpus.reading import (
    Corpus,
    by_part,
    given_sentences,
    is_named,
    named_files,
    read_files,
    read_part,
)
from postagger.corpus.sources import CorpusFile, listed
from postagger.errors import PostaggerError
from postagger.io.notices import log
from postagger.sentence import Sentence

# Sentences are held out in runs, so that paragraphs stay together for the segmenter to learn.
_LONGEST_RUN = 10
_TRAINING = ("train", UNSPLIT)


@dataclass
class Split:
    train: list[Sentence]
    dev: list[Sentence] = field(default_factory=list)
    test: list[Sentence] = field(default_factory=list)


def read_split(
    corpora: Sequence[Corpus],
    options: ReadOptions,
    dev: Corpus | None = None,
    test: Corpus | None = None,
    *,
    with_test: bool = False,
) -> Split:
    """Pool the parts that the corpora have. `dev` and `test` take the place of their own."""
    named = {"dev": dev, "test": test}
    held = {
        part: read_part(each, part, options) for part, each in named.items() if each is not None
    }
    wanted = {*_TRAINING, "dev", *["test"] * with_test} - held.keys()
    files = named_files(corpora, options)
    contents = read_files(files, options, wanted)
    _say_what_is_not_trained_on(files, wanted)

    training = {file: own for file, own in contents.items() if file.part in _TRAINING}
    # A glob may take in the very file that is named as the dev or test set.
    for part in (part for part in held if is_named(named[part])):
        others = {file: own for file, own in training.items() if not is_copy(own, held[part])}
        if others and len(others) < len(training):
            log.info("%s is the %s set, so it is not trained on.", named[part], part)
            training = others
    parts = by_part(contents) | held
    train = [*chain.from_iterable(training.values()), *given_sentences(corpora, options)]
    if not train:
        raise PostaggerError(
            f"There is no train file in {listed(list(map(str, corpora)))}. "
            "Name the file to train on, alone."
        )
    if len(train) < 2:
        raise PostaggerError(
            "The corpus has only one sentence, which is too little to train on. "
            "If it has more, put a blank line after each."
        )
    return Split(train, parts.get("dev", []), parts.get("test", []))


def _say_what_is_not_trained_on(files: Sequence[CorpusFile], wanted: Collection[str]) -> None:
    """A folder with a train file needs no word. Otherwise the user may have expected to."""
    with_train_file = {file.corpus for file in files if file.part == "train"}
    for part in ("dev", "test"):
        groups = {
            f.group: None for f in files if f.part == part and f.corpus not in with_train_file
        }
        if groups:
            use = f"is the {part} set" if part in wanted else f"is a {part} set, and is left out"
            log.info("By its name, %s %s.", listed(groups), use)


def shuffled_runs(count: int, seed: int) -> list[int]:
    """The indices below `count` in a seeded order that keeps short runs together."""
    run = max(1, min(_LONGEST_RUN, count // 200))
    starts = list(range(0, count, run))
    random.Random(seed).shuffle(starts)
    return [index for start in starts for index in range(start, min(start + run, count))]


def partition(
    sentences: Sequence[Sentence], chosen: Sequence[int]
) -> tuple[list[Sentence], list[Sentence]]:
    """The rest and the chosen, each in corpus order."""
    held = set(chosen)
    rest = [sentence for index, sentence in enumerate(sentences) if index not in held]
    return rest, [sentences[index] for index in sorted(held)]


def hold_out(
    sentences: Sequence[Sentence], share: float, seed: int, part: str
) -> tuple[list[Sentence], list[Sentence]]:
    if share == 0:
        return list(sentences), []
    count = max(1, round(share * len(sentences)))
    if count >= len(sentences):
        raise PostaggerError(f"{len(sentences)} sentences are too few to hold out a {part} set.")
    log.info("Holding out %d of %d sentences as the %s set.", count, len(sentences), part)
    return partition(sentences, shuffled_runs(len(sentences), seed)[:count])


def cross_folds(
    sentences: Sequence[Sentence], folds: int, seed: int
) -> list[tuple[list[Sentence], list[Sentence]]]:
    """For each fold, the rest and its own sentences."""
    if not 2 <= folds <= len(sentences):
        raise PostaggerError(f"{len(sentences)} sentences cannot be cut into {folds} folds.")
    order = shuffled_runs(len(sentences), seed)
    edges = [len(order) * fold // folds for fold in range(folds + 1)]
    return [partition(sentences, order[start:stop]) for start, stop in pairwise(edges)]


def digest(sentences: Sequence[Sentence]) -> str:
    """A SHA-256 of words and tags, which is the same however the files were saved."""
    state = hashlib.sha256()
    for sentence in sentences:
        fields = [sentence.forms, *(tags for _, tags in sorted(sentence.columns.items()))]
        state.update("\n".join(map("\t".join, fields)).encode(errors="surrogatepass") + b"\n\n")
    return state.hexdigest()
