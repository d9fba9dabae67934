"""Raw text in its four layouts: cut into blocks that stand alone, then into sentences."""

import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from postagger.errors import UsageError
from postagger.sentence import Sentence
from postagger.text.characters import Chunks, blank_unseen, find_chunks
from postagger.text.hyphenation import join_broken_words

if TYPE_CHECKING:
    from postagger.text.segmenter.segmenter import Segmenter

LAYOUTS = ("text", "paragraphs", "lines", "tokens")
LONGEST_SENTENCE = 2_000
_BLOCK = 220_000
_LONGEST_BLOCK = 400_000

_LINE_END = r"(?:\n|\r(?!\r?\n))"
_LAST_LINE_END = re.compile(rf"(?s).*{_LINE_END}")
_LAST_BLANK_LINE = re.compile(rf"(?s).*{_LINE_END}[ \t]*+(?:\r{{0,2}}\n|\r)")
# Where to cut a paragraph that is too long: after a likely sentence end, or else any space.
_LAST_RESORTS = (
    re.compile(r"(?s).*(?:[a-z]{4} ?[.!?]\s++(?=[A-Z])|。(?=\w))"),
    re.compile(r"(?s).*\s(?=\S)"),
)


class Block(NamedTuple):
    """Whole paragraphs or lines, unless one was too long: then `resumes` and `continues` say so."""

    text: str
    offset: int
    layout: str
    resumes: bool = False
    continues: bool = False


def check_layout(layout: str) -> None:
    if layout not in LAYOUTS:
        raise UsageError(f"Unknown layout {layout!r}. Choose from: {', '.join(LAYOUTS)}.")


def cut_blocks(pieces: Iterable[str], layout: str, *, eager: bool) -> Iterator[Block]:
    """With `eager`, what a piece completes is passed on without waiting for the next piece."""
    boundary = _LAST_BLANK_LINE if layout == "text" else _LAST_LINE_END
    buffer, offset, resumes = "", 0, False

    def last_boundary(start: int, stop: int) -> int:
        while stop > start and buffer[stop - 1] == "\r":
            stop -= 1  # its LF may follow
        found = boundary.match(buffer, start, stop)
        return found.end() if found else 0

    for piece in pieces:
        searched, at = max(0, len(buffer) - 200), 0
        buffer += piece
        while len(buffer) - at >= _LONGEST_BLOCK:
            limit = at + _LONGEST_BLOCK
            stop = last_boundary(at, at + _BLOCK) or last_boundary(at, limit)
            if forced := not stop:
                resorts = (each.match(buffer, at + _BLOCK, limit) for each in _LAST_RESORTS)
                before_word = _LAST_RESORTS[1].match(buffer, at, at + _BLOCK + 1)
                found = next(filter(None, resorts), before_word)
                stop = found.end() if found else limit - 1
            yield Block(buffer[at:stop], offset + at, layout, resumes, forced)
            at, resumes = stop, forced
        if eager and (stop := last_boundary(max(at, searched), len(buffer))):
            yield Block(buffer[at:stop], offset + at, layout, resumes)
            at, resumes = stop, False
        buffer, offset = buffer[at:], offset + at
    if buffer:
        yield Block(buffer, offset, layout, resumes)


def split_block(block: Block, segmenter: Callable[[], Segmenter], spans: bool) -> list[Sentence]:
    """In the `lines` and `tokens` layouts a blank line gives a sentence of no words."""
    blanked = blank_unseen(block.text)
    by_line = block.layout in ("lines", "tokens")
    if block.layout == "tokens" and not spans:
        sentences = [Sentence(line.split()) for line in blanked.removesuffix("\n").split("\n")]
        if max(map(len, sentences)) <= LONGEST_SENTENCE:
            sentences[-1].continued = block.continues
            return sentences

    chunks = find_chunks(blanked)
    sentences, lines = _sentences(block, chunks, segmenter, spans) if chunks.texts else ([], [])
    if not by_line:
        return sentences
    aligned: list[Sentence] = []
    done = 0
    for sentence, line in zip(sentences, lines, strict=True):
        if line < done:
            aligned[-1].continued = True
        aligned += [Sentence([]) for _ in range(done, line)]
        aligned.append(sentence)
        done = line + 1
    aligned += [Sentence([]) for _ in range(done, blanked.removesuffix("\n").count("\n") + 1)]
    aligned[-1].continued = block.continues
    return aligned


def paragraph_lengths(chunks: Chunks, layout: str) -> np.ndarray:
    """How many chunks each paragraph, or each line, holds."""
    breaks = np.flatnonzero(np.diff(chunks.lines) >= (2 if layout == "text" else 1)) + 1
    return np.diff(breaks, prepend=0, append=len(chunks.texts))


def _sentences(
    block: Block, chunks: Chunks, segmenter: Callable[[], Segmenter], with_spans: bool
) -> tuple[list[Sentence], list[int]]:
    """The sentences, and the line on which each begins."""
    if block.layout == "text":
        chunks = join_broken_words(chunks, block.text, segmenter().tokenizer.usage)
    if block.layout != "tokens":
        chunks = segmenter().terms.join(chunks, paragraph_lengths(chunks, block.layout))
    lengths = paragraph_lengths(chunks, block.layout)
    in_paragraphs = block.layout in ("text", "paragraphs")
    if block.layout == "tokens":
        forms, starts, ends = chunks.texts, chunks.starts, chunks.ends
        lasts = lengths.cumsum() - 1
    else:
        forms, starts, ends, final = segmenter().segment(chunks, lengths, in_paragraphs)
        lasts = np.flatnonzero(final)

    edges = _bounded(np.append(0, lasts + 1), starts)
    firsts, lasts = edges[:-1], edges[1:] - 1
    lines = chunks.lines[chunks.starts.searchsorted(starts[firsts], "right") - 1].tolist()
    if not with_spans:
        return [Sentence(forms[first:stop]) for first, stop in pairwise(edges.tolist())], lines
    paragraph_starts = chunks.starts[lengths.cumsum() - lengths][int(block.resumes) :]
    opening = set(paragraph_starts.tolist()) if in_paragraphs else set()
    spaced = np.append(starts[firsts[1:]] > ends[lasts[:-1]], True).tolist()
    text, offset = block.text, block.offset
    all_starts, all_ends = (
        array("q", (each + offset).astype(np.int64).tobytes()) for each in (starts, ends)
    )
    sentences = []
    for first, stop, space in zip(firsts.tolist(), edges[1:].tolist(), spaced, strict=True):
        start, end = all_starts[first], all_ends[stop - 1]
        spans = all_starts[first:stop], all_ends[first:stop]
        written, opens = text[start - offset : end - offset], start - offset in opening
        sentences.append(Sentence(forms[first:stop], {}, written, start, *spans, opens, space))
    return sentences, lines


def _bounded(edges: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Add edges, between tokens, so that no sentence is much over LONGEST_SENTENCE words."""
    long = np.flatnonzero(np.diff(edges) > LONGEST_SENTENCE)
    if not len(long):
        return edges
    added = np.concatenate([np.arange(edges[n], edges[n + 1], LONGEST_SENTENCE) for n in long])
    return np.union1d(edges, starts.searchsorted(starts[added]))
