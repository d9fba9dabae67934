"""Many short texts handled as one long one, which is much faster."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from postagger.sentence import Sentence

_BREAK = " \n\n"


def join_documents(texts: Sequence[str]) -> tuple[str, list[int]]:
    """One text with a paragraph break after each document, and where each begins."""
    origins = accumulate((len(text) + len(_BREAK) for text in texts[:-1]), initial=0)
    return _BREAK.join(texts), list(origins)


def part_documents(sentences: Iterable[Sentence], origins: list[int]) -> list[list[Sentence]]:
    """Hand sentences back to their documents, with offsets that count from each one's start."""
    documents: list[list[Sentence]] = [[] for _ in origins]
    for sentence in sentences:
        if sentence.starts and sentence.ends:
            number = bisect_right(origins, sentence.offset) - 1
            origin = origins[number]
            sentence.offset -= origin
            sentence.starts = array("q", [start - origin for start in sentence.starts])
            sentence.ends = array("q", [end - origin for end in sentence.ends])
            documents[number].append(sentence)
    return documents
