"""What unlabelled text teaches a segmenter: how words are written, and where sentences go on."""

import heapq
import random
import re
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from postagger.batching import batched
from postagger.corpus.spacing import recorded_tokens
from postagger.forms import KEYBOARD, fold_case
from postagger.sentence import Sentence
from postagger.text.boundaries.edges import Closing, Opening, among
from postagger.text.characters import blank_unseen, find_chunks
from postagger.text.layouts import BY_BLANK_LINE, Block, paragraph_lengths
from postagger.text.segmenter.segmenter import Segmenter
from postagger.training.job import UnlabelledText
from postagger.training.segmenter.gold import disguise_chunks
from postagger.training.segmenter.letters import Spellings
from postagger.training.segmenter.svm import Case
from postagger.training.segmenter.tally import Tally

# A sentence may begin after a space, or after a stop of a script that has no spaces.
_PART = re.compile(r"\S[^\s。！？]*+[。！？]*+\s*+")
_TELLING = 20  # so many letters tell a sentence from chance
_STRETCH = 100_000  # characters
_MOST_EXAMPLES, _LONGEST_EXAMPLE = 16_000, 1_200
_RUN = 4
# What an example weighs against one from the corpus.
_WEIGHT, _COLON_WEIGHT, _RUN_ON_WEIGHT = 0.1, 0.5, 1.0
# An edited paragraph opens with a capital and closes with a stop, and so does each sentence in it.
_CLOSED = re.compile(r"""[.?!]["'»«)]{0,2}$""")
_HASTY = re.compile(r"[^\W\d_]{6}\. +[a-zа-я]|\s[,.]")


def read_paragraphs(text: UnlabelledText) -> Iterator[str]:
    """The text's paragraphs, or lines, without the sentences that are held out."""
    held_out = HeldOut(text.held_out)
    return chain.from_iterable(_stretches(block, held_out) for block in text.blocks())


def blocks_not_held_out(text: UnlabelledText) -> Iterator[Block]:
    held_out, between = HeldOut(text.held_out), "\n" * (1 + (text.layout in BY_BLANK_LINE))
    for block in text.blocks():
        yield block._replace(text=between.join(_stretches(block, held_out)) + "\n")


def _stretches(block: Block, held_out: HeldOut) -> Iterator[str]:
    between = r"\n\s*\n" if block.layout in BY_BLANK_LINE else r"\n"
    return chain.from_iterable(map(held_out.around, re.split(between, blank_unseen(block.text))))


class HeldOut:
    """Finds sentences in text by their letters and digits, whatever the case and the spacing."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        written = ("".join(text for text, _, _ in recorded_tokens(each)) for each in sentences)
        self._by_beginning: dict[str, set[str]] = defaultdict(set)
        for spelling in filter(None, map(_spelling, written)):
            self._by_beginning[spelling[:_TELLING]].add(spelling)

    def around(self, paragraph: str) -> Iterator[str]:
        """The stretches of a paragraph that lie between such sentences.

        A short sentence, such as `Thank you.`, is part of many others. So it counts only where a
        stretch begins, and where punctuation or the paragraph's end closes it.
        """
        parts = _PART.findall(paragraph) if self._by_beginning else [paragraph]
        spellings = list(map(_spelling, parts))
        spelled, offsets = "".join(spellings), list(accumulate(map(len, spellings), initial=0))

        def length_at(number: int, opens_stretch: bool) -> int:
            at = offsets[number]
            found = self._by_beginning.get(spelled[at : at + _TELLING], ())
            lengths = [len(s) for s in found if len(s) >= _TELLING and spelled.startswith(s, at)]
            for last in range(number, min(number + _TELLING, len(parts))) if opens_stretch else ():
                is_closed = last + 1 == len(parts) or not parts[last].rstrip()[-1].isalnum()
                short = spelled[at : offsets[last + 1]]
                if is_closed and short in self._by_beginning.get(short, ()):
                    lengths.append(len(short))
            return max(lengths, default=0)

        first = 0
        for number, at in enumerate(offsets[:-1]):
            may_begin = number == first or spelled[at : at + _TELLING] in self._by_beginning
            if may_begin and number >= first and (length := length_at(number, number == first)):
                if number > first:
                    yield "".join(parts[first:number])
                first = bisect_left(offsets, at + length)
        if rest := "".join(parts[first:]).strip():
            yield rest


@lru_cache(1 << 17)
def _spelling(text: str) -> str:
    return "".join(filter(str.isalnum, fold_case(text)))


class Survey(NamedTuple):
    tally: Tally
    examples: list[str]  # a sample of the edited paragraphs


def survey(paragraphs: Iterable[str], spellings: Spellings | None = None) -> Survey:
    """Read the text once, in bounded memory."""
    tally = Tally()
    sample: list[tuple[int, str]] = []
    for stretch in batched(paragraphs, _STRETCH):
        tally.update(Tally.of(stretch))
        if spellings is not None:
            spellings.watch(stretch)
        plain = (
            " ".join(each.translate(KEYBOARD).split())
            for each in stretch
            if len(each) <= _LONGEST_EXAMPLE
        )
        # Ranked by a hash, the sample is even, and the same whatever the order of the files.
        sample += [
            (zlib.crc32(each.encode(errors="replace")), each) for each in plain if _is_edited(each)
        ]
        if len(sample) > 2 * _MOST_EXAMPLES:
            sample = heapq.nsmallest(_MOST_EXAMPLES, sample)
    return Survey(tally, [each for _, each in heapq.nsmallest(_MOST_EXAMPLES, sample)])


def _is_edited(paragraph: str) -> bool:
    opens = paragraph.lstrip("\"'«»¿¡")[:1].isupper()
    return opens and bool(_CLOSED.search(paragraph[-3:])) and not _HASTY.search(paragraph)


def ending_case(segmenter: Segmenter, paragraphs: Sequence[str]) -> Case:
    """The examples of sentence ends, and of none, that edited paragraphs give for free.

    The paragraphs are run together, a few at a time. A sentence ends where one of them did. None
    ends where there is no punctuation for it, at a colon, or where lower case follows a stop. The
    last two are rare and telling, so they weigh more. Other gaps are not asked about.
    """
    runs = (" ".join(paragraphs[at : at + _RUN]) for at in range(0, len(paragraphs), _RUN))
    chunks = find_chunks(disguise_chunks("\n".join(runs), random.Random(0)))
    analysis = segmenter.analyse(chunks, paragraph_lengths(chunks, "paragraphs"))
    pieces, edges = analysis.pieces, analysis.edges
    answers = np.isin(pieces.ends, np.cumsum([len(each) + 1 for each in paragraphs]) - 1)
    closings, openings = edges.closings, np.roll(edges.openings, -1)
    weights = np.full(len(answers), _WEIGHT)
    weights[pieces.chunk_lasts] = np.select(
        [
            among(closings, (Closing.NONE, Closing.PAUSE)),
            closings == Closing.COLON,
            openings == Opening.LOWER,
        ],
        [_WEIGHT, _COLON_WEIGHT, _RUN_ON_WEIGHT],
    )
    weights[answers] = _WEIGHT
    questions, chosen = analysis.end_questions, weights > 0
    asked = questions._replace(
        always_asked=questions.always_asked & chosen, keys=questions.keys * chosen
    )
    return Case(asked, answers, weights, opens_keys=False)
