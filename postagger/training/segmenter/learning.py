"""Learning a segmenter from a corpus's spacing, ranges and sentence ends, and from plain text."""

import dataclasses
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from postagger.batching import batched
from postagger.features.hashing import KeySet
from postagger.sentence import Sentence, count_words
from postagger.text.layouts import paragraph_lengths
from postagger.text.row import keys_of
from postagger.text.segmenter.classifier import Classifier
from postagger.text.segmenter.pieces import Pieces
from postagger.text.segmenter.questions import join_questions, pair_keys, reading_questions
from postagger.text.segmenter.segmenter import Segmenter
from postagger.text.usage import Trait, Usage
from postagger.training.segmenter.chunks import FOLDS, fit_tokenizer
from postagger.training.segmenter.gold import Gold, read_gold
from postagger.training.segmenter.letters import Spellings, sort_cuts, stems_before_clitics
from postagger.training.segmenter.sentence_ends import deal_folds, with_ender
from postagger.training.segmenter.svm import Case, fit_classifier
from postagger.training.segmenter.traits import learn_usage
from postagger.training.segmenter.unlabelled import survey

# More gold than this teaches a segmenter nothing new.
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


def fit_segmenter(
    sentences: Sequence[Sentence], text: Iterable[str] = (), vocabulary: Sequence[str] = ()
) -> Segmenter:
    """`text` is unlabelled paragraphs. `vocabulary` lists words of the language, commonest first,
    as a file of vectors does; those that end in a stop may be abbreviations."""
    step = -(-count_words(sentences) // _MOST_WORDS)
    gold = read_gold([each for run in list(batched(sentences, 2000))[::step] for each in run])
    if not gold.chunks.texts:
        return Segmenter()
    letters = sort_cuts(gold.seen)
    spellings = Spellings(letters)
    tally, examples = survey(text, spellings)
    folds = deal_folds(gold)
    for fold in folds:
        tally.update(fold.tally)
    usage = learn_usage(tally, vocabulary, _stopped_words(gold))
    stems = dict.fromkeys(stems_before_clitics(letters, tally.words), Trait.WORD)
    usage = usage.with_entries_of(Usage.of(stems))
    tokenizer = fit_tokenizer(gold, letters, spellings.repairs(), usage)

    segmenter, lengths = Segmenter(tokenizer), paragraph_lengths(gold.chunks, "text")
    seconds = map(tokenizer.second_readings.get, keys_of([seen.view for seen in letters.seen]))
    is_second = [each == seen.reading for each, seen in zip(seconds, letters.seen, strict=True)]
    questions = reading_questions(segmenter.cache, segmenter.cache.rows(gold.chunks.texts), lengths)
    chooser = fit_classifier(_READING_TEMPLATES, [Case(questions, np.array(is_second))], cost=0.1)

    segmenter = Segmenter(tokenizer, chooser)
    pieces = segmenter.analyse(gold.chunks, lengths).pieces
    joiner, joined, parted = _fit_joiner(pieces, _inside_words(gold, pieces))
    segmenter = with_ender(segmenter, gold, folds, tally, examples)
    return dataclasses.replace(segmenter, joiner=joiner, joined_pairs=joined, parted_pairs=parted)


def teach_segmenter(segmenter: Segmenter, text: Iterable[str]) -> Segmenter:
    """The segmenter with the words and abbreviations of more text. Its classifiers stay."""
    tokenizer = segmenter.tokenizer
    usage = tokenizer.usage.with_entries_of(learn_usage(survey(text).tally))
    return dataclasses.replace(segmenter, tokenizer=dataclasses.replace(tokenizer, usage=usage))


def _stopped_words(gold: Gold) -> Counter[tuple[str, bool]]:
    """The words before a stop inside a sentence, and whether the stop is part of the word."""
    found = Counter[tuple[str, bool]]()
    for sentence in gold.sentences:
        forms = sentence.forms
        for form, following, later in zip(forms, forms[1:], forms[2:], strict=False):
            if form[-1] == "." and form[:-1].replace(".", "").isalpha() and following != ".":
                found[form[:-1], True] += 1
            elif following == "." and form.isalpha() and later[0].isalnum():
                found[form, False] += 1
    return found


def _inside_words(gold: Gold, pieces: Pieces) -> np.ndarray:
    """Of each piece: does a word with a space in it go on after it?"""
    inside = np.zeros(len(gold.text) + 1, bool)
    for sentence in gold.sentences:
        for word in sentence:
            if len(word.form.split()) > 1:
                inside[word.start : word.end] = True
    return inside[pieces.ends] & (np.roll(pieces.starts, -1) > pieces.ends)


def _fit_joiner(pieces: Pieces, joins: np.ndarray) -> tuple[Classifier, np.ndarray, np.ndarray]:
    pairs = pair_keys(pieces)
    if not joins.any():
        return Classifier(), pairs[:0], pairs[:0]
    folds = np.arange(len(pairs)) // 20 % FOLDS
    cases = []
    for own in (folds == fold for fold in range(FOLDS)):
        others = KeySet(pairs[joins & ~own]), KeySet(pairs[~joins & ~own])
        questions = join_questions(pieces, *others)
        cases.append(Case(questions._replace(keys=questions.keys * own), joins & own))
    joiner = fit_classifier(_JOIN_TEMPLATES, cases, cost=0.1, eagerness=2)
    asked = np.zeros(len(pairs), bool)
    asked[joiner.asked(join_questions(pieces, *others))] = True
    return joiner, np.unique(pairs[joins]), np.unique(pairs[~joins & asked])
