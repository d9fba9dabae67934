"""Raw text in each of its layouts: cut into blocks that stand alone, then into sentences."""

import re
from array import array
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from postagger.errors import UsageError
from postagger.sentence import Sentence
from postagger.text.characters import Chunks, blank_unseen, find_chunks
from postagger.text.hyphenation import join_broken_words

if TYPE_CHECKING:
    from postagger.text.segmenter.segmenter import Segmenter

LAYOUTS = ("text", "paragraphs", "lines", "tokens", "words")
# Those that give the words, and those in which a blank line parts the rest.
SPLIT_ALREADY, BY_BLANK_LINE = ("tokens", "words"), ("text", "words")
LONGEST_SENTENCE = 2_000
# A longer run of words with no blank line is parted at its stops, as TreeTagger's input needs.
_LONGEST_RUN_OF_WORDS = 200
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
_LAST_WORDS = (re.compile(r"(?s).*\n[.!?。]\r?\n(?:[')”’»]+\r?\n)*(?=\w)"), re.compile(r"(?s).*\n"))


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
    boundary = _LAST_BLANK_LINE if layout in BY_BLANK_LINE else _LAST_LINE_END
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
                if layout == "words":
                    resorts = (each.match(buffer, at, limit - 1) for each in _LAST_WORDS)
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
    if block.layout == "words":
        return _listed_sentences(block, blanked, spans)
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


def _listed_sentences(block: Block, blanked: str, with_spans: bool) -> list[Sentence]:
    """A line is one word, up to its first tab. One such as `<s>` counts as blank."""
    if "<" in blanked:
        markup = r"(?m)^</?(s|p|text|doc)( [^<>\n]*)?> *$"
        blanked = re.sub(markup, lambda line: " " * len(line[0]), blanked)
    if "\t" in blanked:
        blanked = re.sub(r"(?<=\S)( *\t.*)", lambda rest: " " * len(rest[0]), blanked)
    chunks = find_chunks(blanked)
    if not chunks.texts:
        return []
    if len(spaced := np.flatnonzero(np.diff(chunks.lines) == 0)):
        firsts, lasts = (np.delete(np.arange(len(chunks.texts)), spaced + n) for n in (1, 0))
        starts, ends = chunks.starts[firsts], chunks.ends[lasts]
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        texts = [" ".join(blanked[start:end].split()) for start, end in spans]
        chunks = Chunks(texts, starts, ends, chunks.lines[firsts])
    lengths = paragraph_lengths(chunks, "words")
    edges = np.append(0, lengths.cumsum())
    if lengths.max() > _LONGEST_RUN_OF_WORDS:
        in_long_run = (lengths > _LONGEST_RUN_OF_WORDS).repeat(lengths)
        stops = np.array([not each.strip(".!?。") for each in chunks.texts]) & in_long_run
        closes = np.array([each in ("''", ")", "”", "’", "»") for each in chunks.texts])
        stops |= np.roll(stops, 1) & closes
        edges = np.union1d(edges, np.flatnonzero(stops & ~np.roll(stops | closes, -1)) + 1)
    edges = _bounded(edges, chunks.starts)
    return _cut(
        block, chunks.texts, edges, (chunks.starts, chunks.ends) if with_spans else None, ()
    )


def paragraph_lengths(chunks: Chunks, layout: str) -> np.ndarray:
    """How many chunks each paragraph, or each line, holds."""
    breaks = np.flatnonzero(np.diff(chunks.lines) >= (2 if layout in BY_BLANK_LINE else 1)) + 1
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
    lines = chunks.lines[chunks.starts.searchsorted(starts[edges[:-1]], "right") - 1].tolist()
    paragraph_starts = chunks.starts[lengths.cumsum() - lengths][int(block.resumes) :]
    opening = set(paragraph_starts.tolist()) if in_paragraphs and with_spans else ()
    return _cut(block, forms, edges, (starts, ends) if with_spans else None, opening), lines


def _cut(
    block: Block,
    forms: list[str],
    edges: np.ndarray,
    places: tuple[np.ndarray, np.ndarray] | None,
    opening: Container[int],
) -> list[Sentence]:
    """The sentences between these edges. `opening` has the places where paragraphs start."""
    if places is None:
        return [Sentence(forms[first:stop]) for first, stop in pairwise(edges.tolist())]
    (starts, ends), firsts, lasts = places, edges[:-1], edges[1:] - 1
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
    return sentences


def _bounded(edges: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Add edges, between tokens, so that no sentence is much over LONGEST_SENTENCE words."""
    long = np.flatnonzero(np.diff(edges) > LONGEST_SENTENCE)
    if not len(long):
        return edges
    added = np.concatenate([np.arange(edges[n], edges[n + 1], LONGEST_SENTENCE) for n in long])
    return np.union1d(edges, starts.searchsorted(starts[added]))
