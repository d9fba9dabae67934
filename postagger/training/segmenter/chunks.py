"""Learning how a corpus cuts the strings between spaces into tokens and words."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from postagger.features.hashing import KeySet
from postagger.features.spelling import Spelling
from postagger.forms import fold_case
from postagger.identifiers import looks_like_identifier
from postagger.text.characters import UNSPACED
from postagger.text.row import Row, hashed
from postagger.text.segmenter.cuts import Cuts
from postagger.text.segmenter.expansions import Expansion
from postagger.text.segmenter.tokenizer import (
    EXPANDED,
    INSIDE,
    WORD,
    Tokenizer,
    grouping_questions,
    marks_in_row,
)
from postagger.text.usage import Trait, Usage
from postagger.training.privacy import RARE_BELOW
from postagger.training.segmenter.gold import Gold, Seen
from postagger.training.segmenter.letters import Letters, core, whole_reading
from postagger.training.segmenter.svm import Case, fit_classifier

FOLDS = 10
_TEMPLATES = [
    *("text-1:0", "text0:1", "text-2:-1", "text1:2", "text-2:0", "text0:2", "text-3:0", "text0:3"),
    *("text-1:0 text0:1", "text-2:0 text0:1", "text-1:0 text0:2", "text-2:0 text0:2"),
    *("text-4:0 text0:1", "text-1:0 text0:4", "class-1:1", "class-2:2", "class-3:0 class0:3"),
    *("left_run text0:1", "text-1:0 right_run", "text-2:0 right_run", "left_run right_run"),
    *("left_shape text0:1", "left_runs", "left_runs right_run", "left_length right_run"),
    *("class-1:1 left_length right_length", "class-1:1 known rule"),
    *("known right_run", "known text0:2"),
    *("word_before word_after word_across", "word_before text0:1", "word_after text-1:0"),
    *("word_before word_after", "word_before text-1:0", "word_after text0:1"),
    *("text-2:-1 word_before", "text1:2 word_after"),
    *("word_across class-1:1", "word_before class-1:1", "word_after class-1:1"),
]
# A second reading is learned for a chunk that has it this often.
_FEWEST_SECOND_READINGS = 3
# An edit that adds more letters than this may spell out a word.
_LONGEST_RARE_EDIT = 3
_FEWEST_JOINED_EMOJI = 5


def fit_tokenizer(
    gold: Gold, letters: Letters, repairs: Mapping[str, str], usage: Usage
) -> Tokenizer:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (view, reading, _), count in Counter(letters.seen).items():
        counts[view][reading] = count
    usual = [Seen(view, each.most_common(1)[0][0]) for view, each in counts.items()]
    usage = dataclasses.replace(
        usage, joins_emoji=_joins_emoji(usual), parts_years=_parts_years(usual)
    )

    # Each fold is read with the other folds' vocabulary, so that some words are new, as in use.
    folds = [usual[fold::FOLDS] for fold in range(min(FOLDS, len(usual)))]
    words = [_word_keys(fold) for fold in folds]
    common = dataclasses.replace(usage, traits=usage.traits & ~np.uint16(Trait.WORD))
    cut_cases, group_cases = [], []
    for number, fold in enumerate(folds):
        others = KeySet(np.concatenate([words[0][:0], *words[:number], *words[number + 1 :]]))
        cuts = Cuts(Row([seen.view for seen in fold]), others, common, letters.is_productive)
        marks = _marks(fold)
        cut_cases.append(Case(cuts.questions, marks != INSIDE))
        group_cases.append(Case(grouping_questions(cuts, marks != INSIDE), marks == WORD))

    parted = {**repairs, **letters.by_rule}
    tokenizer = Tokenizer(
        known_words=np.unique(np.concatenate(words)),
        usage=usage.with_entries_of(Usage.of(dict.fromkeys(_whole_words(letters), Trait.WHOLE))),
        cutter=fit_classifier(_TEMPLATES, cut_cases, cost=0.25),
        grouper=fit_classifier(_TEMPLATES, group_cases, cost=0.1),
        parts_letters=letters.is_productive,
        two_sided=_two_sided(usual),
        drops_hyphens=gold.drops_hyphens,
        parted_words=_hashed(parted),
        expansions=_expansions(letters.seen, gold.expansions),
    )
    usual = [seen for seen in usual if core(seen)[0] not in repairs]
    return _with_exceptions(tokenizer, usual, counts)


def _two_sided(chunks: Sequence[Seen]) -> str:
    row = Row([seen.view for seen in chunks])
    cut = _marks(chunks) != INSIDE
    places = {mark: row.inner_marks(mark) for mark in "-/.&=<>+"}
    return "".join(
        mark for mark, at in places.items() if 15 * (cut[at] != cut[at + 1]).sum() <= len(at)
    )


def _joins_emoji(chunks: Sequence[Seen]) -> bool:
    joined = _marks(chunks)[Row([seen.view for seen in chunks]).between_emoji] == INSIDE
    return bool(joined.sum() >= max(_FEWEST_JOINED_EMOJI, len(joined) / 2))


def _parts_years(chunks: Sequence[Seen]) -> bool:
    joined = _marks(chunks)[Row([seen.view for seen in chunks]).stops_after_years()] == INSIDE
    return bool(joined.sum() <= len(joined) / 10)


def _marks(chunks: Sequence[Seen]) -> np.ndarray:
    return marks_in_row(seen.reading for seen in chunks)


def _hashed(readings: Mapping[str, str]) -> dict[int, str]:
    return hashed(
        {text: each for text, each in readings.items() if not looks_like_identifier(text)}
    )


def _word_keys(chunks: Sequence[Seen]) -> np.ndarray:
    plain = (
        seen
        for seen in chunks
        if not looks_like_identifier(seen.view) or UNSPACED.search(seen.view)
    )
    words = {part for seen in plain for part, _ in seen.parts() if not looks_like_identifier(part)}
    return Spelling(sorted(words)).words[:, 1] if words else np.zeros(0, np.uint64)


def _whole_words(letters: Letters) -> list[str]:
    """The words that the corpus mostly keeps in one piece, of those that might be cut."""
    total = Counter(core(seen)[0] for seen in letters.seen)
    return [
        word
        for word, count in letters.whole.items()
        if 2 * count > total[word] and (letters.is_productive or not word.isalpha())
        if not looks_like_identifier(word) and not UNSPACED.search(word)
    ]


def _expansions(corpus: Sequence[Seen], words: Mapping[str, Sequence[str]]) -> dict[int, Expansion]:
    expanded, plain = Counter[str](), Counter[str]()
    for seen, count in Counter(corpus if words else ()).items():
        for part, mark in seen.parts():
            (expanded if mark == EXPANDED else plain)[fold_case(part)] += count
    found = {}
    for token, parts in words.items():
        expansion = Expansion.of(token, parts, expanded[token] > plain[token])
        added = [word for edit in expansion.edits for word in edit.text.split()]
        shown = [word for word in added if len(word) > _LONGEST_RARE_EDIT]
        if expanded[token] >= RARE_BELOW or all(plain[word] >= RARE_BELOW for word in shown):
            found[token] = expansion
    return hashed(found)


def _with_exceptions(
    tokenizer: Tokenizer, usual: Sequence[Seen], counts: Mapping[str, Counter[str]]
) -> Tokenizer:
    """Add the readings that the tokenizer still gets wrong, and the second ones."""
    wanted = {seen.view: seen.reading for seen in usual if not looks_like_identifier(seen.view)}
    # A word that always leans on another, such as `n't`, stays whole in text that is split already.
    for view, reading in list(wanted.items()):
        for part, mark in Seen(view, reading).parts():
            if mark != EXPANDED and part not in counts:
                wanted.setdefault(part, whole_reading(part))
    row = Row(list(wanted))
    predicted = tokenizer.mark(row, tokenizer.cuts(row)).tobytes().decode()
    exceptions, seconds = {}, {}
    ruled = set(row.owners(np.array([each.start for each in row.whole_spans()], int)).tolist())
    for number, (view, reading) in enumerate(wanted.items()):
        if number in ruled:
            continue
        start = int(row.chunks.starts[number])
        if predicted[start : start + len(view)] != reading:
            exceptions[view] = reading
        for other, count in counts[view].most_common(2)[1:] if view in counts else ():
            if count >= _FEWEST_SECOND_READINGS:
                seconds[view] = other
    return dataclasses.replace(
        tokenizer, exceptions=_hashed(exceptions), second_readings=_hashed(seconds)
    )
