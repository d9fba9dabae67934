"""Learning a segmenter from the spacing, ranges and sentence ends of a corpus."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from postagger.corpus.spacing import rebuild_text
from postagger.features.hashing import KeySet
from postagger.sentence import Sentence, batched, count_words
from postagger.text.characters import blank_unseen, find_chunks
from postagger.text.layouts import paragraph_lengths
from postagger.text.segmenter.classifier import Classifier
from postagger.text.segmenter.readings import SECOND_READING
from postagger.text.segmenter.segmenter import Pieces, Segmenter
from postagger.training.segmenter.classifier import fit_classifier
from postagger.training.segmenter.readings import FOLDS, fit_splitter, read_chunks

# More text than this teaches a segmenter nothing new.
_MOST_WORDS = 400_000
_READING_TEMPLATES = [
    "word@0",
    *(f"word@0 {name}@{at}" for name in ("word", "shape", "suffix3") for at in (-2, -1, 1, 2)),
    *("word@-1", "suffix3@-1", "length@-1 initial@-1", "word@-2 word@-1", "shape@0 initial@1"),
]
_JOIN_TEMPLATES = [
    *(f"{name}@{at}" for name in ("word", "pair") for at in (-1, 0, 1, 2)),
    *("word@0 word@1", "word@-1 word@0", "word@1 word@2", "word@-1 word@0 word@1"),
    *("word@0 word@1 word@2", "pair@-1 pair@0 pair@1", "pair@0 word@0", "pair@0 word@1"),
    *("shape@0 shape@1 pair@0", "shape@-1 shape@0 shape@1", "shape@0 shape@1 shape@2"),
    *("word@0 shape@1", "shape@0 word@1", "length@0 shape@0 length@1 shape@1"),
]
_END_TEMPLATES = [
    *(f"{name}@{at}" for name in ("word", "shape") for at in (-2, -1, 0, 1, 2, 3)),
    *("word@0 gap@0", "word@0 shape@1 gap@0", "word@0 word@1", "word@1 shape@1", "suffix3@0"),
    *("word@-1 word@0", "word@1 word@2", "shape@0 word@1 shape@1", "suffix3@1 shape@1"),
    *("shape@-1 shape@0 shape@1", "shape@0 shape@1 shape@2", "shape@1 shape@2 shape@3"),
    *("shape@-2 shape@-1 shape@0", "shape@-1 length@-1 gap@-1 word@0", "shape@1 word@2"),
    *("gap@-1 shape@0 gap@0 shape@1 gap@1", "initial@0 initial@1", "word@-1 shape@0 shape@1"),
]


def fit_segmenter(sentences: Sequence[Sentence]) -> Segmenter:
    step = -(-count_words(sentences) // _MOST_WORDS)
    sample = [each for run in list(batched(sentences, 2000))[::step] for each in run]
    text, placed = rebuild_text(sample)
    chunks = find_chunks(blank_unseen(text))
    if not chunks.texts:
        return Segmenter()
    lengths = paragraph_lengths(chunks, "text")
    readings, expansions = read_chunks(text, placed, chunks)
    splitter = fit_splitter(readings, expansions)

    second = [splitter.readings.get(view + SECOND_READING) == each for view, each in readings]
    _, questions = Segmenter(splitter).reading_questions(chunks.texts, lengths)
    chooser = fit_classifier(_READING_TEMPLATES, [(questions, np.array(second))], cost=0.1)

    segmenter = Segmenter(splitter, chooser)
    pieces = segmenter.pieces(chunks, lengths)
    final = np.isin(pieces.ends, [each.offset + len(each.text or "") for each in placed])
    cases = [(segmenter.end_questions(pieces), final)]
    ender = fit_classifier(_END_TEMPLATES, cases, cost=0.02, eagerness=1.5)
    joiner, joined, parted = _fit_joiner(
        segmenter, pieces, _inside_words(placed, pieces, len(text))
    )
    return dataclasses.replace(
        segmenter, ender=ender, joiner=joiner, joined_pairs=joined, parted_pairs=parted
    )


def _inside_words(sentences: Sequence[Sentence], pieces: Pieces, length: int) -> np.ndarray:
    """Of each piece: does a word with a space in it go on after it?"""
    inside = np.zeros(length + 1, bool)
    for sentence in sentences:
        for word in sentence:
            if len(word.form.split()) > 1:
                inside[word.start : word.end] = True
    return inside[pieces.ends] & (np.roll(pieces.starts, -1) > pieces.ends)


def _fit_joiner(
    segmenter: Segmenter, pieces: Pieces, joins: np.ndarray
) -> tuple[Classifier, np.ndarray, np.ndarray]:
    pairs = segmenter.pair_keys(pieces)
    if not joins.any():
        return Classifier(), pairs[:0], pairs[:0]
    folds = np.arange(len(pairs)) // 20 % FOLDS
    cases = []
    for own in (folds == fold for fold in range(FOLDS)):
        others = KeySet(pairs[joins & ~own]), KeySet(pairs[~joins & ~own])
        questions = segmenter.join_questions(pieces, *others)
        cases.append((questions._replace(keys=questions.keys * own), joins & own))
    joiner = fit_classifier(_JOIN_TEMPLATES, cases, cost=0.05)
    asked = np.zeros(len(pairs), bool)
    asked[joiner.asked(segmenter.join_questions(pieces, *others))] = True
    return joiner, np.unique(pairs[joins]), np.unique(pairs[~joins & asked])
