"""Learning where sentences end, at the gaps that no rule settles."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from postagger.forms import fold_case
from postagger.text.boundaries.edges import CAPITALISED, Closing, Opening
from postagger.text.boundaries.verdicts import END, OPEN, Rule, rule_table
from postagger.text.characters import Chunks
from postagger.text.layouts import paragraph_lengths
from postagger.text.segmenter.segmenter import Analysis, Segmenter
from postagger.text.segmenter.tokenizer import Tokenizer
from postagger.text.usage import Usage
from postagger.training.segmenter.gold import Gold
from postagger.training.segmenter.svm import Case, fit_classifier
from postagger.training.segmenter.tally import Tally
from postagger.training.segmenter.traits import word_traits
from postagger.training.segmenter.unlabelled import ending_case

_TEMPLATES = [
    *(f"{name}@{at}" for name in ("word", "shape") for at in (-2, -1, 0, 1, 2, 3)),
    *("word@0 gap@0", "word@0 shape@1 gap@0", "word@0 word@1", "word@1 shape@1", "suffix3@0"),
    *("word@-1 word@0", "word@1 word@2", "shape@0 word@1 shape@1", "suffix3@1 shape@1"),
    *("shape@-1 shape@0 shape@1", "shape@0 shape@1 shape@2", "shape@1 shape@2 shape@3"),
    *("shape@-2 shape@-1 shape@0", "shape@-1 length@-1 gap@-1 word@0", "shape@1 word@2"),
    *("gap@-1 shape@0 gap@0 shape@1 gap@1", "initial@0 initial@1", "word@-1 shape@0 shape@1"),
    *("opening@1", "closing@0", "closing@0 opening@1", "initial@0 opening@1", "word@0 opening@1"),
    *("opening@1 opening@2", "opening@0 opening@1 opening@2", "closing@0 opening@1 opening@2"),
    *("traits@0 closing@0 opening@1", "traits@1 shape@1", "traits@-1 closing@0 opening@1"),
    *("closing@0 word@2", "closing@0 word@3", "closing@0 word@1"),
    *("since closing@0", "until closing@0", "since closing@0 opening@1", "until opening@1"),
    *("began closing@0 opening@1", "finishes closing@0 opening@1", "began finishes initial@1"),
    *(
        "care closing@0 opening@1",
        "care initial@0 initial@1",
        "bracketed closing@0",
        "bracketed opening@1",
    ),
]
_FEWEST_CONTRADICTIONS = 3
_FOLDS, _RUNS_IN_FOLD = 5, 8
# A corpus with no paragraphs is also read in other orders, until about this many chunks are read.
_MOST_SHUFFLES, _ENOUGH_CHUNKS = 2, 200_000
_SHUFFLED_WEIGHT, _REARRANGED_WEIGHT = 0.5, 0.1
_RUN_TOGETHER, _NEIGHBOURHOOD = 4, 30


class Fold(NamedTuple):
    chunks: np.ndarray  # their numbers in the corpus
    sentences: np.ndarray  # the number of each chunk's sentence
    tally: Tally


class Order(NamedTuple):
    chunks: Chunks
    weight: float


def deal_folds(gold: Gold) -> list[Fold]:
    """Deal the corpus out in runs of sentences, which keep most of a document together."""
    count = len(gold.sentences)
    folds = np.arange(count) // max(1, count // (_RUNS_IN_FOLD * _FOLDS)) % _FOLDS
    offsets = np.array([sentence.offset for sentence in gold.sentences])
    owners = offsets.searchsorted(gold.chunks.starts, "right") - 1
    texts = np.array(
        list(map(gold.text.__getitem__, map(slice, offsets, gold.ends, strict=False))), object
    )
    dealt = []
    for number in np.unique(folds[owners]):
        chunks = np.flatnonzero(folds[owners] == number)
        dealt.append(Fold(chunks, owners[chunks], Tally.of(texts[folds == number])))
    return dealt


def with_ender(
    segmenter: Segmenter, gold: Gold, folds: Sequence[Fold], tally: Tally, examples: Sequence[str]
) -> Segmenter:
    """`tally` counts the folds and any unlabelled text, and `examples` are paragraphs of that."""
    tokenizers = [_blind(segmenter.tokenizer, fold, tally) for fold in folds]

    def analysed(tokenizer: Tokenizer, chunks: Chunks) -> tuple[Analysis, np.ndarray]:
        # Questions read their segmenter's cache, so each set of them has its own.
        blind = dataclasses.replace(segmenter, tokenizer=tokenizer)
        analysis = blind.analyse(chunks, paragraph_lengths(chunks, "text"))
        return analysis, np.isin(analysis.pieces.ends, gold.ends)

    orders = [list(_orders(gold, fold)) for fold in folds]
    overruled = _overruled(
        map(analysed, tokenizers, (own[0].chunks for own in orders), strict=False)
    )
    segmenter = dataclasses.replace(segmenter, overruled=overruled)
    cases = []
    for tokenizer, own in zip(tokenizers, orders, strict=True):
        for chunks, weight in own:
            analysis, answers = analysed(tokenizer, chunks)
            cases.append(Case(analysis.end_questions, answers, weight, opens_keys=weight == 1))
    if examples:
        cases.append(ending_case(segmenter, examples))
    ender = fit_classifier(_TEMPLATES, cases, cost=0.025, eagerness=1.5)
    return dataclasses.replace(segmenter, ender=ender)


def _blind(tokenizer: Tokenizer, fold: Fold, tally: Tally) -> Tokenizer:
    """One that has not counted the fold, where every capital would otherwise be a known name."""
    with tally.without(fold.tally):
        usage = Usage.of(word_traits(tally, set(map(fold_case, fold.tally.words))))
    return dataclasses.replace(tokenizer, usage=tokenizer.usage.with_words_of(usage))


def _overruled(analyses: Iterable[tuple[Analysis, np.ndarray]]) -> list[Rule]:
    """The rules about a capital after a stop that the corpus mostly contradicts.

    An unknown short word before a stop and a name is likely an abbreviation in English, but in
    Vietnamese every word is short.
    """
    table = rule_table()
    applied, wrong = np.zeros((2, *table.shape), int)
    for analysis, answers in analyses:
        lasts = analysis.pieces.chunk_lasts[:-1]
        rules = analysis.edges.closings[:-1], analysis.edges.openings[1:]
        ruled = (table[rules] != OPEN) & (analysis.verdicts[lasts] == table[rules])
        ruled &= ~np.isin(lasts, analysis.pieces.lengths.cumsum() - 1)
        np.add.at(applied, rules, ruled)
        np.add.at(wrong, rules, ruled & (answers[lasts] != (table[rules] == END)))
    found = np.argwhere((wrong >= _FEWEST_CONTRADICTIONS) & (2 * wrong > applied)).tolist()
    return [
        Rule(Closing(closing), Opening(opening))
        for closing, opening in found
        if opening in CAPITALISED
    ]


def _orders(gold: Gold, fold: Fold) -> Iterator[Order]:
    """A fold's chunks as they stand, and then rearranged, which gives more examples of ends.

    Shuffling sets each sentence's end against other beginnings. Running paragraphs together
    shows the ends that a blank line would have settled, which often have no stop.
    """
    texts, starts, ends, lines = gold.chunks

    def taken(order: np.ndarray, lines: np.ndarray) -> Chunks:
        return Chunks([texts[index] for index in order.tolist()], starts[order], ends[order], lines)

    skipped = fold.chunks - np.arange(len(fold.chunks))
    own_lines = lines[fold.chunks] + 2 * skipped
    yield Order(taken(fold.chunks, own_lines), 1)
    rng, count = np.random.default_rng(0), len(gold.sentences)
    if 10 * len(paragraph_lengths(gold.chunks, "text")) < count:  # it marks hardly any paragraphs
        for _ in range(min(_MOST_SHUFFLES, _ENOUGH_CHUNKS // len(texts))):
            order = rng.permutation(count)[fold.sentences].argsort(kind="stable")
            yield Order(taken(fold.chunks[order], np.zeros_like(order)), _SHUFFLED_WEIGHT)
    else:
        yield Order(taken(fold.chunks, _in_paragraphs(own_lines)), _REARRANGED_WEIGHT)
        places = np.arange(count) + rng.uniform(0, _NEIGHBOURHOOD, count)
        order = places[fold.sentences].argsort(kind="stable")
        shuffled = taken(fold.chunks[order], _in_paragraphs(fold.sentences[order]))
        yield Order(shuffled, _REARRANGED_WEIGHT)


def _in_paragraphs(units: np.ndarray) -> np.ndarray:
    """Line numbers that make a paragraph of every few runs of equal numbers."""
    return 2 * ((np.diff(units, prepend=units[0]) != 0).cumsum() // _RUN_TOGETHER)
