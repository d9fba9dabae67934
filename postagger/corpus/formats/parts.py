"""From sentences to the parts that a sink takes."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from postagger.corpus.formats.base import own_cells
from postagger.corpus.formats.sinks import Part
from postagger.sentence import Sentence


def parts_of(
    sentences: Iterable[Sentence], write: Callable[[Sentence], Any], longest: int
) -> Iterator[Part]:
    """A part has `longest` sentences at most, all of one document of one file."""
    part, path = Part([]), None
    for sentence in sentences:
        if sentence.new_document or sentence.path != path or len(part.written) >= longest:
            yield part
            part, path = Part([], sentence.new_document, tuple(own_cells(sentence))), sentence.path
        part.written.append(write(sentence))
    yield part
