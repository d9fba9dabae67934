"""How a corpus reads each chunk of its text, with its identifiers disguised."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from postagger.corpus.spacing import rebuild_text
from postagger.forms import fold_case
from postagger.identifiers import looks_like_identifier
from postagger.sentence import Sentence
from postagger.text.characters import (
    UNSPACED_LETTERS,
    Chunks,
    blank_unseen,
    find_chunks,
    view_of,
    view_text,
)
from postagger.text.segmenter.tokenizer import EXPANDED, INSIDE, TOKEN, WORD
from postagger.training.privacy import disguised

# How Universal Dependencies marks a word that was mistyped, or run into the next.
_TYPO_MARKS = re.compile(r"\bTypo=Yes|\bCorrectSpaceAfter=Yes")


class Seen(NamedTuple):
    """A chunk, as the corpus reads it in one place."""

    view: str
    reading: str
    has_typo: bool = False

    def parts(self) -> Iterator[tuple[str, int]]:
        """Its words, or its expanded tokens, each with its mark."""
        starts = [at for at, mark in enumerate(self.reading.encode()) if mark != INSIDE]
        for start, stop in pairwise([*starts, len(self.view)]):
            yield self.view[start:stop], ord(self.reading[start])


class Gold(NamedTuple):
    text: str
    sentences: list[Sentence]  # with spans into the text
    chunks: Chunks
    seen: list[Seen]  # one for each chunk
    expansions: dict[str, tuple[str, ...]]  # the words of tokens such as `du`, in lower case
    drops_hyphens: bool

    @property
    def ends(self) -> list[int]:
        return [sentence.offset + len(sentence.text or "") for sentence in self.sentences]


def read_gold(sentences: Sequence[Sentence]) -> Gold:
    text, placed = rebuild_text(sentences)
    marks, typos = bytearray([INSIDE]) * len(text), bytearray(len(text))
    listed: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    drops_hyphens = _drops_hyphens(placed)
    for sentence in placed:
        assert sentence.starts is not None
        for index in _typos(sentence):
            typos[sentence.starts[index]] = 1
        for token in sentence.tokens():
            at, words = sentence.starts[token.first], sentence.forms[token.first : token.stop]
            if drops_hyphens and "-".join(words) == token.text:
                words = [words[0], *(f"-{word}" for word in words[1:])]
            if len(words) > 1 and fold_case("".join(words)) != fold_case(token.text):
                marks[at] = EXPANDED
                if not looks_like_identifier(token.text):
                    listed[fold_case(view_text(token.text))][tuple(map(fold_case, words))] += 1
                continue
            marks[at] = TOKEN
            for word in words[:-1]:
                at += len(word)
                marks[at] = WORD

    text = _without_identifiers(text, placed)
    chunks = find_chunks(blank_unseen(text))
    seen = []
    for chunk, start in zip(chunks.texts, chunks.starts.tolist(), strict=True):
        span = slice(start, start + len(chunk))
        seen.append(Seen(*_in_view(chunk, marks[span]), 1 in typos[span]))
    expansions = {token: counts.most_common(1)[0][0] for token, counts in listed.items()}
    return Gold(text, placed, chunks, seen, expansions, drops_hyphens)


def _drops_hyphens(sentences: Sequence[Sentence]) -> bool:
    """Whether a hyphen between the words of one token mostly belongs to neither: `vê-se`."""
    balance = 0
    for sentence in sentences:
        for token in sentence.tokens() if "-" in (sentence.text or "") else ():
            if len(words := sentence.forms[token.first : token.stop]) > 1:
                balance += "-".join(words) == token.text
                balance -= any(word.startswith("-") for word in words[1:])
    return balance > 0


def _typos(sentence: Sentence) -> list[int]:
    lines = sentence.rows.lines if sentence.rows else []
    if not _TYPO_MARKS.search("\n".join(lines)):
        return []
    rows = [line for line in lines if line.partition("\t")[0].isdigit()][: len(sentence)]
    return [index for index, row in enumerate(rows) if _TYPO_MARKS.search(row)]


def _without_identifiers(text: str, sentences: Sequence[Sentence]) -> str:
    """The text at the same length. An identifier may be a word, or a chunk of several."""
    rng = random.Random(0)
    characters = list(text)
    for sentence in sentences:
        for form, start, end in zip(
            sentence.forms, sentence.starts or (), sentence.ends or (), strict=True
        ):
            if looks_like_identifier(form):
                characters[start:end] = disguised(text[start:end], rng)
    return disguise_chunks("".join(characters), rng)


def disguise_chunks(text: str, rng: random.Random) -> str:
    """In scripts without spaces, a chunk is no word: the stretches between their letters are."""
    stretch = rf"[^\s{UNSPACED_LETTERS}]+"
    return re.sub(stretch, lambda found: disguised(found[0], rng), text)


def _in_view(chunk: str, marks: bytearray) -> tuple[str, str]:
    """A chunk's view, and its marks moved onto the view's characters."""
    view = chunk
    if not chunk.isascii():
        view, starts, _ = view_of(chunk)
        if starts is not None:
            pairs = pairwise([-1, *starts])
            marks = bytearray(marks[at] if at != past else INSIDE for past, at in pairs)
    if marks[0] != EXPANDED:
        marks[0] = TOKEN
    return view, marks.decode()
