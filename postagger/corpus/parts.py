"""Gathering the train, dev and test sets, with a seeded share held out for a missing one."""

import hashlib
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from postagger.corpus.formats import ReadOptions
from postagger.corpus.reading import Corpus, read_part, read_parts
from postagger.corpus.sources import UNSPLIT
from postagger.errors import PostaggerError
from postagger.io.notices import log
from postagger.sentence import Sentence

# Sentences are held out in runs, so that paragraphs stay together for the segmenter to learn.
_LONGEST_RUN = 10


@dataclass
class Split:
    train: list[Sentence]
    dev: list[Sentence] = field(default_factory=list)
    test: list[Sentence] = field(default_factory=list)


def as_corpora(corpora: Corpus | Sequence[Corpus]) -> list[Corpus]:
    if isinstance(corpora, str) or not isinstance(corpora, Sequence):
        return [corpora]
    if corpora and isinstance(corpora[0], Sentence):
        return [corpora]  # type: ignore[list-item]
    return list(corpora)  # type: ignore[arg-type]


def read_split(
    corpora: Sequence[Corpus],
    options: ReadOptions,
    dev: Corpus | None = None,
    test: Corpus | None = None,
    *,
    with_test: bool = False,
) -> Split:
    """Pool the parts that the corpora have. Test files are opened only `with_test`."""
    wanted = ["train", UNSPLIT, *["dev"] * (dev is None), *["test"] * (with_test and test is None)]
    split = Split([])
    for corpus in corpora:
        parts = read_parts(corpus, options, wanted)
        if "train" not in parts and UNSPLIT not in parts:
            raise PostaggerError(f"{corpus} has no train file. Name the file to train on.")
        split.train += parts.get("train", []) + parts.get(UNSPLIT, [])
        split.dev += parts.get("dev", [])
        split.test += parts.get("test", [])
    if dev is not None:
        split.dev = read_part(dev, "dev", options)
    if test is not None:
        split.test = read_part(test, "test", options)
    if len(split.train) < 2:
        raise PostaggerError(
            "The corpus has only one sentence, which is too little to train on. "
            "If it has more, put a blank line after each."
        )
    return split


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
