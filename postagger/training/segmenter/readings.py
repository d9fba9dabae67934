"""Learning how a corpus cuts the strings between spaces into tokens and words."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from postagger.features.hashing import KeySet
from postagger.features.spelling import Spelling
from postagger.forms import fold_case
from postagger.sentence import Sentence
from postagger.text.characters import Chunks, view_of, whole_spans
from postagger.text.segmenter.cuts import Gaps
from postagger.text.segmenter.readings import (
    EXPANDED,
    INSIDE,
    SECOND_READING,
    TOKEN,
    WORD,
    Splitter,
    grouping_questions,
)
from postagger.training.segmenter.classifier import fit_classifier

FOLDS = 10
_TEMPLATES = [
    *("text-1:0", "text0:1", "text-2:-1", "text1:2", "text-2:0", "text0:2", "text-3:0", "text0:3"),
    *("text-1:0 text0:1", "text-2:0 text0:1", "text-1:0 text0:2", "text-2:0 text0:2"),
    *("text-4:0 text0:1", "text-1:0 text0:4", "class-1:1", "class-2:2", "class-3:0 class0:3"),
    *("right", "left_run text0:1", "text-1:0 right_run", "left_run right_run", "left_run right"),
    *("left_shape text0:1", "text-1:0 right_shape", "left_shape right_shape", "text-2:0 right"),
    *("left_runs", "right_runs", "left_runs right_run", "left_run right_runs"),
    *("class-1:1 left_length right_length", "class-1:1 known rule", "known right"),
    *("word_before word_after word_across", "word_before text0:1", "word_after text-1:0"),
    *("word_before word_after", "word_before text-1:0", "word_after text0:1"),
    *("text-2:-1 word_before", "text1:2 word_after"),
    *("word_across class-1:1", "word_before class-1:1", "word_after class-1:1"),
]
# A second reading is learned for a chunk that has it this often.
_FEWEST_SECOND_READINGS = 3


def read_chunks(
    text: str, sentences: Iterable[Sentence], chunks: Chunks
) -> tuple[list[tuple[str, str]], dict[str, list[str]]]:
    """Each chunk's view and its reading in the corpus, and the words of tokens such as `du`."""
    marks = bytearray([INSIDE]) * len(text)
    listed: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for sentence in sentences:
        assert sentence.starts is not None
        for token in sentence.tokens():
            at, words = sentence.starts[token.first], sentence.forms[token.first : token.stop]
            if len(words) > 1 and fold_case("".join(words)) != fold_case(token.text):
                marks[at] = EXPANDED
                listed[fold_case(view_of(token.text).text)][tuple(map(fold_case, words))] += 1
                continue
            marks[at] = TOKEN
            for word in words[:-1]:
                at += len(word)
                marks[at] = WORD
    readings = []
    for chunk, start in zip(chunks.texts, chunks.starts.tolist(), strict=True):
        view, reading = chunk, marks[start : start + len(chunk)]
        if not chunk.isascii():
            view, starts, _ = view_of(chunk)
            if starts is not None:
                pairs = zip([-1, *starts], starts, strict=False)
                reading = bytearray(reading[at] if at != past else INSIDE for past, at in pairs)
        if reading[0] != EXPANDED:
            reading[0] = TOKEN
        readings.append((view, reading.decode()))
    return readings, {token: list(seen.most_common(1)[0][0]) for token, seen in listed.items()}


def fit_splitter(readings: Sequence[tuple[str, str]], expansions: dict[str, list[str]]) -> Splitter:
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for view, reading in readings:
        seen[view][reading] += 1
    usual = {view: counts.most_common(1)[0][0] for view, counts in seen.items()}
    views = list(usual)

    # Each fold is read with the other folds' vocabulary, so that some words are new, as in use.
    folds = [views[fold::FOLDS] for fold in range(min(FOLDS, len(views)))]
    words = [_word_keys(fold, usual) for fold in folds]
    cut_cases, group_cases = [], []
    for number, fold in enumerate(folds):
        gaps = Gaps(
            fold, KeySet(np.concatenate([words[0][:0], *words[:number], *words[number + 1 :]]))
        )
        marks = np.frombuffer("T".join(["", *map(usual.__getitem__, fold), ""]).encode(), np.uint8)
        cut_cases.append((gaps.questions, marks != INSIDE))
        group_cases.append((grouping_questions(gaps, marks != INSIDE), marks == WORD))

    expanded = Counter[str]()
    for view, reading in readings:
        for piece, mark in _pieces(view, reading):
            if (token := fold_case(piece)) in expansions:
                expanded[token] += 1 if mark == chr(EXPANDED) else -1
    splitter = Splitter(
        np.unique(np.concatenate(words)),
        fit_classifier(_TEMPLATES, cut_cases, cost=0.1),
        fit_classifier(_TEMPLATES, group_cases, cost=0.1),
        expansions,
        [token for token, votes in expanded.items() if votes > 0],
    )

    # A word that always leans on another, such as `n't`, stays whole in text that is split already.
    for view in views:
        for piece, mark in _pieces(view, usual[view]):
            if mark != chr(EXPANDED):
                usual.setdefault(piece, "T".ljust(len(piece), "."))
    predicted, at = splitter.mark(list(usual))[1].tobytes().decode(), 1
    exceptions = {}
    for view in usual:
        if not whole_spans(view):
            if predicted[at : at + len(view)] != usual[view]:
                exceptions[view] = usual[view]
            for reading, count in seen[view].most_common(2)[1:]:
                if count >= _FEWEST_SECOND_READINGS:
                    exceptions[view + SECOND_READING] = reading
        at += len(view) + 1
    return dataclasses.replace(splitter, readings=exceptions)


def _pieces(view: str, reading: str) -> list[tuple[str, str]]:
    starts = [at for at, mark in enumerate(reading) if mark != "."]
    return [(view[a:b], reading[a]) for a, b in zip(starts, [*starts[1:], len(view)], strict=True)]


def _word_keys(views: Sequence[str], readings: dict[str, str]) -> np.ndarray:
    words = {piece for view in views for piece, _ in _pieces(view, readings[view])}
    return Spelling(sorted(words)).words[:, 1]
