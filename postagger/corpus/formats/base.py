"""What a format is made of: a detector, a reader and a writer, any of which it may lack."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from postagger.sentence import Sentence


@dataclass(frozen=True, eq=False)
class Sample:
    """The first lines of a file, and its suffix."""

    lines: Sequence[str]
    suffix: str

    @cached_property
    def rows(self) -> list[str]:
        """The lines that are not blank, a comment or Penn's copyright banner."""
        return [line for line in self.lines if line.strip() and not line.startswith(("#", "*x*"))]


class Origin(NamedTuple):
    """Where some lines come from, and what the user said of how to read them."""

    name: str
    first_line: int = 1
    # The file's first line, when these lines come later. It may declare the fields.
    opening: str = ""
    fields: str | None = None
    text_field: str = "text"


class Document(NamedTuple):
    """A text to tag, and the record that it came in, exactly as that was written."""

    text: str
    record: str


Finisher = Callable[[str], str]


@dataclass(frozen=True, kw_only=True)
class Writer:
    write: Callable[[Sentence, Sequence[str]], str]
    # What a file of it may be named. The first is the suffix that we give, and any but
    # `.txt` implies this format.
    suffixes: tuple[str, ...]
    # The columns that it shows: just one, or by default the main one, the usual ones or all.
    columns: Literal["one", "main", "usual", "all"]
    has_alternatives: bool = True
    has_spans_and_confidence: bool = False
    # It shows how raw text was spaced and parted into paragraphs, which takes spans too.
    has_spacing: bool = False
    # Writes for a terminal, in colour or not, if that takes more than escaping control codes.
    write_for_terminal: Callable[[Sentence, Sequence[str], bool], str] | None = None
    # Writes a document's own record with its sentences added, in pieces.
    write_document: (
        Callable[[Document, Iterable[Sentence], Sequence[str]], Iterator[str]] | None
    ) = None
    # What opens a corpus file that holds these columns.
    header: Callable[[Sequence[str]], str] = lambda columns: ""
    # Makes a corpus's sentences fit to stand in one set of files.
    harmonise: Callable[[Sequence[Sentence]], Sequence[Sentence]] = lambda sentences: sentences
    # Any process may `write` any sentence, so what depends on its place in the file is settled
    # afterwards. This makes the finisher for one file, given a prefix for its sentences' ids.
    finisher: Callable[[str], Finisher] = lambda prefix: str


@dataclass(frozen=True, kw_only=True)
class Format:
    name: str
    # Suffixes that imply this format, for `tag`'s input, which is otherwise raw text.
    suffixes: tuple[str, ...] = ()
    detect: Callable[[Sample], bool] | None = None
    read: Callable[[Iterable[str], Origin], Iterator[Sentence]] | None = None
    read_documents: Callable[[Iterable[str], Origin], Iterator[Document]] | None = None
    # Where a file can be cut without parsing it, so that `tag` leaves parsing to its workers.
    cut_at: Literal["blank line", "line"] | None = None
    takes_fields: bool = False
    writer: Writer | None = None


def interleaved(words: int, *fields: str | Sequence[str]) -> list[str]:
    """The pieces of a row for each word, end to end. A string is the same in every row."""
    pieces: list[Any] = [*fields] * words
    for place, values in enumerate(fields):
        if not isinstance(values, str):
            pieces[place :: len(fields)] = values
    return pieces


def listed_alternatives(sentence: Sentence) -> list[str]:
    """Each word's likeliest tags, as in `VERB:0.99|NOUN:0.01`."""
    return [
        "|".join(f"{tag}:{chance:.2f}" for tag, chance in alternatives)
        for alternatives in sentence.alternatives or ()
    ]
