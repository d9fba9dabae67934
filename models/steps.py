"""The steps that the recipes of the bundled models share."""

import random
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

import postagger
from postagger.corpus.statistics import ambiguous_forms
from postagger.io.outputs import replace_file
from postagger.kinds import KINDS
from postagger.model.file import ModelFile
from postagger.model.segmenter import is_segmenter_member, pack_segmenter
from postagger.model.training_words import TrainingWords
from postagger.sentence import Sentence
from postagger.settings import Settings
from postagger.text.segmenter.segmenter import Segmenter
from postagger.training.calibration import calibrate
from postagger.training.fitting import fit_decoding
from postagger.training.job import Job

LONGEST_SENTENCE = 100


def save_hardest(
    sentences: Iterable[Sentence], judge: postagger.Tagger, most_words: int, output: Path
) -> None:
    """Write distinct sentences with spaces between their words, the most doubtful first.

    They are ranked by the judge's doubt for each word, since a teacher's time goes by words.
    """
    fitting = (each for each in sentences if 0 < len(each) <= LONGEST_SENTENCE)
    lines, rng = list(dict.fromkeys(" ".join(each.forms) for each in fitting)), random.Random(1)
    # Chance keeps some plain sentences in, and the extra words keep fragments from coming first.
    doubts = {
        line: (len(each) - sum(each.confidence)) / (len(each) + 4) * rng.lognormvariate(0, 0.6)
        for line, each in zip(lines, judge.tag_words(map(str.split, lines)), strict=True)
    }
    lines.sort(key=doubts.__getitem__, reverse=True)
    kept = bisect_right(list(accumulate(len(line.split()) for line in lines)), most_words)
    with replace_file(output) as stream:
        stream.write("".join(f"{line}\n" for line in lines[:kept]).encode())


def replace_segmenter(model: ModelFile, segmenter: Segmenter) -> None:
    kept = {name: each for name, each in model.members.items() if not is_segmenter_member(name)}
    model.members = kept | pack_segmenter(segmenter)


def add_lemmas(model: ModelFile, train: Sequence[Sentence], dev: Sequence[Sentence]) -> None:
    """With them it learns anew which tags go together. They draw on the segmenter's words."""
    manifest = model.manifest
    ambiguous = {column: ambiguous_forms(train, column) for column in (*manifest.tags, "lemma")}
    flags = TrainingWords.of(dict.fromkeys(ambiguous["lemma"], 0), ambiguous)
    model.members |= flags.plus(model.training_words()).pack()
    manifest.agreement, manifest.derived, manifest.version = {}, [], postagger.__version__
    job = Job(KINDS[manifest.kind], Settings(), train, dev, manifest.tags, derived=["lemma"])
    fit_decoding(job, model)
    calibrate(model, dev, {})
