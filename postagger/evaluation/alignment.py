"""Scoring a tagger that split the text itself, as the CoNLL 2018 shared task defines it."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile
from operator import eq, itemgetter
from typing import Any, NamedTuple

import numpy as np

from postagger.columns import COLUMNS
from postagger.corpus.spacing import Written, recorded_tokens, spelled_out
from postagger.errors import PostaggerError, error_at, quoted
from postagger.evaluation.scores import Outcome, f_score, flat_tags, gold_labels, is_labelled
from postagger.forms import KEYBOARD, PENN_BRACKETS
from postagger.sentence import Sentence, count_words


class _Word(NamedTuple):
    start: int
    end: int
    in_multiword: bool
    form: str


def _words(sentences: Sequence[Sentence]) -> list[_Word]:
    words = []
    for sentence in sentences:
        assert sentence.starts is not None and sentence.ends is not None
        for token in sentence.tokens():
            span = sentence.starts[token.first], sentence.ends[token.first]
            forms = sentence.forms[token.first : token.stop]
            words += [_Word(*span, len(forms) > 1, "".join(form.lower().split())) for form in forms]
    return words


class Aligned(NamedTuple):
    scores: dict[str, Any]
    # For each gold word. One that the system split in another way has an empty tag.
    outcomes: dict[str, Outcome]


def score_pipeline(
    gold: Sequence[Sentence], system: Sequence[Sentence], columns: Mapping[str, str]
) -> Aligned:
    """Both sides need spans into one text. `columns` maps each system column to a gold one."""
    gold_words, system_words = _words(gold), _words(system)
    aligned = np.array(list(_align(gold_words, system_words)), int).reshape(-1, 2)

    def spans(expected: set[Any], found: set[Any]) -> dict[str, float]:
        return f_score(len(expected & found), len(found), len(expected))

    scores: dict[str, Any] = {
        "tokens": spans(*({word[:2] for word in side} for side in (gold_words, system_words))),
        "words": f_score(len(aligned), len(system_words), len(gold_words)),
        "sentences": spans(
            *({(s.offset, len(s.text or "")) for s in side} for side in (gold, system))
        ),
    }
    outcomes = {}
    for column, gold_column in columns.items():
        expected, found = gold_labels(gold, gold_column), flat_tags(system, column)
        outcomes[column] = Outcome(column, gold, expected, np.full(len(expected), "", object))
        outcomes[column].predicted[aligned[:, 0]] = found[aligned[:, 1]]
        # A word with no tag is left out, but the shared task takes any lemma for a missing one.
        labelled = is_labelled(expected) | COLUMNS[column].derived
        scored = aligned[labelled[aligned[:, 0]]]
        expected = expected[scored[:, 0]]
        right = int(((expected == found[scored[:, 1]]) | ~is_labelled(expected)).sum())
        scores[column] = f_score(
            right, len(found) - len(aligned) + len(scored), int(labelled.sum())
        )
    return Aligned(scores, outcomes)


def on_one_text(
    gold: Sequence[Sentence], system: Sequence[Sentence]
) -> tuple[list[Sentence], list[Sentence]]:
    """Give two splittings of a text spans into it, counted without its spaces.

    Multiword tokens count as they are written or, if a side has only their words, as those.
    """

    def as_words(sentence: Sentence) -> list[Written]:
        return [(form, 1, False) for form in sentence.forms]

    def placed(
        sentences: Sequence[Sentence], tokens_of: Callable[[Sentence], list[Written]]
    ) -> list[Sentence]:
        found, offset = [], 0
        for each in sentences:
            tokens = [(_bare(text), size, False) for text, size, _ in tokens_of(each)]
            found.append(spelled_out(each, tokens, offset))
            offset += len(found[-1].text or "")
        return found

    differences = []
    for tokens_of in (recorded_tokens, as_words):
        sides = placed(gold, tokens_of), placed(system, tokens_of)
        texts = ["".join(each.text or "" for each in side) for side in sides]
        if texts[0] == texts[1]:
            return sides
        differences.append((sum(takewhile(bool, map(eq, *texts, strict=False))), texts, sides[1]))
    at, (expected, found), sentences = max(differences, key=itemgetter(0))
    if at == min(len(expected), len(found)):
        raise PostaggerError(
            f"The predictions have {count_words(system):,} words, and the corpus has "
            f"{count_words(gold):,}. One ends before the other, and both must hold the same text."
        )
    owner = next(each for each in reversed(sentences) if each.offset <= at)
    word = max(0, bisect_right(owner.starts or (), at) - 1)
    start = (owner.starts or [at])[word]
    raise error_at(
        owner.path or "The predictions",
        owner.lines[word] if owner.lines else 1,
        f"{quoted(found[start : at + 20])} stands where the corpus has "
        f"{quoted(expected[start : at + 20])}. Both must hold the same text, however it is split.",
    )


def _bare(token: str) -> str:
    """What taggers spell alike: no spaces, and plain quotes and brackets."""
    letters = PENN_BRACKETS.get(token) or "".join(token.split())
    return letters.translate(KEYBOARD).replace("``", '"').replace("''", '"') or "_"


def _align(gold: list[_Word], system: list[_Word]) -> Iterator[tuple[int, int]]:
    """Words match by span, or by spelling where either side has a multiword token."""
    g = s = 0
    while g < len(gold) and s < len(system):
        if gold[g].in_multiword or system[s].in_multiword:
            golds, systems = _tangle(gold, system, g, s)
            for left, right in _common(
                [gold[n].form for n in golds], [system[n].form for n in systems]
            ):
                yield golds[left], systems[right]
            g, s = golds.stop, systems.stop
        elif gold[g][:2] == system[s][:2]:
            yield g, s
            g, s = g + 1, s + 1
        elif gold[g].start <= system[s].start:
            g += 1
        else:
            s += 1


def _tangle(gold: list[_Word], system: list[_Word], g: int, s: int) -> tuple[range, range]:
    """The words of both sides in the shortest stretch that cuts no multiword token."""
    sides, at = (gold, system), [g, s]
    leader = 0 if gold[g].in_multiword else 1
    first, other = sides[leader][at[leader]], sides[1 - leader][at[1 - leader]]
    at[1 - leader] += not other.in_multiword and other.start < first.start
    begins, end = at.copy(), first.end
    while True:
        upcoming = [(sides[n][at[n]], n) for n in (0, 1) if at[n] < len(sides[n])]
        if not any(w.start < end if w.in_multiword else w.end <= end for w, _ in upcoming):
            return range(begins[0], at[0]), range(begins[1], at[1])
        word, side = min(upcoming, key=lambda item: item[0].start)
        end = max(end, word.end) if word.in_multiword else end
        at[side] += 1


def _common(left: list[str], right: list[str]) -> Iterator[tuple[int, int]]:
    """The places of a longest common subsequence."""
    longest = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        for j in reversed(range(len(right))):
            matched = longest[i + 1][j + 1] + 1 if left[i] == right[j] else 0
            longest[i][j] = max(matched, longest[i + 1][j], longest[i][j + 1])
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] == right[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif longest[i][j] == longest[i + 1][j]:
            i += 1
        else:
            j += 1
