"""What a format is made of: a detector, a reader and a writer, any of which it may lack."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from postagger.corpus.formats.sinks import Sink
from postagger.corpus.formats.structure import is_markup
from postagger.sentence import Heading, Sentence

# The fields by which a table of ours places and rates a word. They are not the user's own.
BOOKKEEPING = ("document", "sentence", "word", "start", "end", "confidence", "alternatives")
_LINE_BREAKS = re.compile("[\t\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


@dataclass(frozen=True, eq=False)
class Sample:
    """The first lines of a file, and its suffix."""

    lines: Sequence[str]
    suffix: str

    @cached_property
    def rows(self) -> list[str]:
        """The lines that are not blank, a comment, markup or Penn's copyright banner."""
        filled = (line for line in self.lines if line.strip() and not is_markup(line))
        return [line for line in filled if not line.startswith(("#", "*x*"))]


class Origin(NamedTuple):
    """Where some lines come from, and what the user said of how to read them."""

    name: str
    first_line: int = 1
    # The file's first line, when these lines come later. It may declare the fields.
    opening: str = ""
    fields: str | None = None
    text_field: str | None = None
    # False for words that are to be tagged.
    needs_tags: bool = True
    # Whether the tags that they have are to stay.
    keeps_tags: bool = False


class Document(NamedTuple):
    """A text to tag, and the record that it came in, as a JSON object."""

    text: str
    heading: Heading
    record: str

    @classmethod
    def of(cls, text: str, others: dict[str, Any], line: int, record: str) -> Document:
        """It goes by its `id` field, or else by its line."""
        own = next((value for key, value in others.items() if key.lower() == "id"), None)
        return cls(text, Heading(str(line if own in (None, "") else own), others), record)


@dataclass(frozen=True, kw_only=True)
class Writer:
    # Any process may write any sentence. The sink then settles what depends on its place.
    write: Callable[[Sentence, Sequence[str]], Any]
    sink: type[Sink] = Sink
    # What a file of it may be named. The first is the suffix that we give, and any but
    # `.txt` implies this format.
    suffixes: tuple[str, ...]
    # The columns that it shows: just one, or by default the main one, the usual ones or all.
    columns: Literal["one", "main", "usual", "all"]
    has_alternatives: bool = True
    has_spans_and_confidence: bool = False
    # It shows how raw text was spaced and parted into paragraphs, which takes spans too.
    has_spacing: bool = False
    has_elements: bool = False
    is_text: bool = True
    # Writes for a terminal, in colour or not, if that takes more than escaping control codes.
    write_for_terminal: Callable[[Sentence, Sequence[str], bool], str] | None = None
    # Writes a document's own record with its sentences added, in pieces.
    write_document: (
        Callable[[Document, Iterable[Sentence], Sequence[str]], Iterator[str]] | None
    ) = None
    # Makes a corpus's sentences fit to stand in one set of files.
    harmonise: Callable[[Sequence[Sentence]], Sequence[Sentence]] = lambda sentences: sentences


@dataclass(frozen=True, kw_only=True)
class Format:
    name: str
    # Suffixes that imply this format, for `tag`'s input, which is otherwise raw text.
    suffixes: tuple[str, ...] = ()
    detect: Callable[[Sample], bool] | None = None
    read: Callable[[Iterable[str], Origin], Iterator[Sentence]] | None = None
    # A format may hold texts in place of words. This tells which from a file's first lines.
    holds_documents: Callable[[Sequence[str], Origin], bool] = lambda lines, origin: False
    read_documents: Callable[[Iterable[str], Origin], Iterator[Document]] | None = None
    # Where a file can be cut without parsing it, so that `tag` leaves parsing to its workers.
    cut_at: Literal["blank line", "line"] | None = None
    takes_fields: bool = False
    # What `tag` writes by default for such a file.
    tagged_as: str | None = None
    writer: Writer | None = None


def on_one_line(text: str) -> str:
    """For a place in an output that can hold no tab and no line break."""
    return text if text.isprintable() else _LINE_BREAKS.sub(" ", text)


def own_cells(sentence: Sentence) -> dict[str, list[str]]:
    """The fields that the user's table had besides words and the columns that are written."""
    cells = sentence.cells
    return {name: own for name, own in cells.items() if name not in BOOKKEEPING} if cells else {}


def interleaved(words: int, *fields: str | Sequence[str]) -> list[str]:
    """The pieces of a row for each word, end to end. A string is the same in every row."""
    pieces: list[Any] = [*fields] * words
    for place, values in enumerate(fields):
        if not isinstance(values, str):
            pieces[place :: len(fields)] = values
    return pieces


def listed_alternatives(sentence: Sentence, between: str = "|") -> list[str]:
    """Each word's likeliest tags, as in `VERB:0.99|NOUN:0.01`."""
    return [
        between.join(f"{tag}:{chance:.2f}" for tag, chance in alternatives)
        for alternatives in sentence.alternatives or ()
    ]
