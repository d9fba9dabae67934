"""The sentence that readers, taggers and writers pass to each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from itertools import chain, groupby, repeat
from operator import attrgetter
from typing import Any, NamedTuple, Protocol

from postagger.columns import BLANK, COLUMNS, TAG_COLUMNS
from postagger.errors import UsageError


class Word(NamedTuple):
    """One word of a sentence. What the sentence does not record is None."""

    form: str
    upos: str | None
    xpos: str | None
    feats: str | None
    chunk: str | None
    lemma: str | None
    start: int | None
    end: int | None
    confidence: float | None
    alternatives: list[tuple[str, float]] | None


class Token(NamedTuple):
    """A stretch of text and the words `first:stop` that it stands for."""

    text: str
    first: int
    stop: int
    space_after: bool


class Rows(NamedTuple):
    """A sentence's lines in a CoNLL-U file, comments included, and the names of their fields."""

    lines: list[str]
    fields: Sequence[str]
    # In CoNLL-U Plus, the file's first line, which names the fields.
    declaration: str = ""


class Heading(NamedTuple):
    """What a document is called, and the other fields that came with it."""

    name: str
    fields: Mapping[str, Any] = {}
    # Whether the document is a whole file, which has no name but the file's.
    is_file: bool = False


class Pending(Protocol):
    """The tags of many sentences, end to end, each column of which is worked out on demand."""

    columns: list[str]

    def tags(self, column: str) -> list[str]: ...

    def all_tags(self) -> Sequence[tuple[str, list[str]]]: ...

    def confidence(self) -> Sequence[float]: ...


@dataclass(slots=True)
class _Fields:
    forms: list[str]
    columns: dict[str, list[str]] = field(default_factory=dict)

    # `text` begins at `offset` in the input, which `starts` and `ends` also count from.
    # The words of a multiword token share its span.
    text: str | None = None
    offset: int = 0
    starts: Sequence[int] | None = None
    ends: Sequence[int] | None = None
    new_paragraph: bool = False
    space_after: bool = True
    # The input line was too long for one sentence, and goes on in the next.
    continued: bool = False

    confidence: Sequence[float] | None = None
    alternatives: list[list[tuple[str, float]]] | None = None

    # Where a corpus holds this sentence: its file, each word's line, and its CoNLL-U rows.
    path: str | None = None
    lines: list[int] | None = None
    rows: Rows | None = None
    # The other fields of its rows, in a table that has a header.
    cells: dict[str, list[str]] | None = None
    new_document: Heading | None = None


class Sentence(_Fields):
    """Parallel lists with an item per word, so that no object is made for a word until asked.

    A tagger leaves `columns` and `confidence` pending, and each is fetched when it is first read.
    """

    __slots__ = (
        "__weakref__",
        "_columns",
        "_confidence",
        "_pending_columns",
        "_pending_confidence",
        "_span",
    )
    _columns: dict[str, list[str]]
    _confidence: Sequence[float] | None
    _pending_columns: Pending | None
    _pending_confidence: Pending | None
    _span: slice  # of its words among those of the pending batch

    @property
    def columns(self) -> dict[str, list[str]]:
        if (pending := self._pending_columns) is not None:
            span = self._span
            columns = {column: tags[span] for column, tags in pending.all_tags()}
            columns.update(self._columns)  # those read before, which may have been changed since
            self._columns, self._pending_columns = columns, None
        return self._columns

    @columns.setter
    def columns(self, columns: dict[str, list[str]]) -> None:
        self._columns, self._pending_columns = columns, None

    @property
    def confidence(self) -> Sequence[float] | None:
        if (pending := self._pending_confidence) is not None:
            self.confidence = pending.confidence()[self._span]
        return self._confidence

    @confidence.setter
    def confidence(self, confidence: Sequence[float] | None) -> None:
        self._confidence, self._pending_confidence = confidence, None

    def complete(self) -> None:
        """Fetch all that is pending."""
        self.columns, self.confidence = self.columns, self.confidence

    def __reduce__(self) -> tuple[Any, ...]:
        return Sentence, _all_fields(self)

    def __len__(self) -> int:
        return len(self.forms)

    def __iter__(self) -> Iterator[Word]:
        self.check_lengths()
        absent = [None] * len(self.forms)
        known = (
            *map(self.columns.get, COLUMNS),
            self.starts,
            self.ends,
            self.confidence,
            self.alternatives,
        )
        filled = (absent if values is None else values for values in known)
        # Twice as fast as `Word._make`, which checks each word's length again.
        return map(tuple.__new__, repeat(Word), zip(self.forms, *filled, strict=True))

    def __getitem__(self, index: int) -> Word:
        return list(self)[index]

    def __repr__(self) -> str:
        return f"Sentence(forms={self.forms!r}, columns={self.columns!r})"

    def tags(self, column: str | None = None) -> list[str]:
        """The tags of one column; by default the first, which is UPOS where there is one."""
        if (pending := self._pending_columns) is not None:
            column = column or pending.columns[0]
            if column in pending.columns:
                return self._columns.setdefault(column, pending.tags(column)[self._span])
        try:
            return self.columns[column or next(iter(self.columns))]
        except KeyError, StopIteration:
            if self.rows is not None and column in self.rows.fields:
                return [BLANK] * len(self.forms)
            present = ", ".join(self.columns) or "none"
            raise UsageError(
                f"The sentence has no {column or 'tag'} column. It has: {present}."
            ) from None

    def labels(self, column: str) -> Sequence[str | None]:
        """Each word's tag in a column, or None where the word is not labelled in it.

        This is the one definition that training, scoring and counting share. A blank is no label,
        except in a column where it says "none", and then only for a word that has some other tag.
        A file that leaves such a column blank throughout does not have that column at all.
        """
        if (tags := self.columns.get(column)) is None:
            return [None] * len(self.forms)
        if BLANK not in tags:
            return tags
        if not COLUMNS[column].blank_is_label:
            return [None if tag == BLANK else tag for tag in tags]
        others = [self.columns[c] for c in TAG_COLUMNS if c != column and c in self.columns]
        if not others or any(BLANK not in each for each in others):
            return tags
        words = zip(tags, *others, strict=True)
        return [None if word.count(BLANK) == len(word) else word[0] for word in words]

    def check_lengths(self) -> None:
        for column, tags in self.columns.items():
            if len(tags) != len(self.forms):
                raise UsageError(
                    f"Expected a tag for each word, but the sentence {self.forms[:8]!r} has "
                    f"{len(self.forms)} words and {len(tags)} {column} tags."
                )

    def word_fields(self, columns: Iterable[str]) -> dict[str, Sequence[Any]]:
        """A value for each word under each name, as JSON Lines and tables give them."""
        absent = [None] * len(self.forms)
        known = {"form": self.forms, "start": self.starts or absent, "end": self.ends or absent}
        fields: dict[str, Sequence[Any]] = known | {c: self.tags_or_blanks(c) for c in columns}
        if self.confidence is not None:
            fields["confidence"] = self.confidence
        if self.alternatives is not None:
            fields["alternatives"] = self.alternatives
        return fields

    def to_dict(self) -> dict[str, Any]:
        """Its text and its words, in plain values, laid out as in JSON Lines output."""
        fields = self.word_fields(self.columns)
        words = [
            dict(zip(fields, word, strict=True)) for word in zip(*fields.values(), strict=True)
        ]
        return {"text": self.text or " ".join(self.forms), "words": words}

    def bare(self) -> Sentence:
        """Only the words and tags, which are much quicker to send to another process."""
        return Sentence(self.forms, self.columns)

    def tags_or_blanks(self, column: str) -> list[str]:
        if (pending := self._pending_columns) is not None and column in pending.columns:
            return self.tags(column)
        return self._columns.get(column) or [BLANK] * len(self.forms)

    def tokens(self, *, forms_alone: bool = False) -> Iterator[Token]:
        """The words grouped as they were written. Needs `text` and spans.

        With `forms_alone`, a token of one word has that word's form, which holds no line break.
        """
        assert self.text is not None and self.starts is not None and self.ends is not None
        first = 0
        for start, words in groupby(self.starts):
            stop, end = first + len(list(words)), self.ends[first]
            spaced = self.starts[stop] > end if stop < len(self.forms) else self.space_after
            text = self.text[start - self.offset : end - self.offset]
            alone = forms_alone and stop == first + 1
            yield Token(self.forms[first] if alone else text, first, stop, spaced)
            first = stop


_all_fields = attrgetter(*(each.name for each in fields(Sentence)))


def defer(sentences: Iterable[Sentence], pending: Pending, *, with_confidence: bool) -> None:
    """Give sentences the tags of their batch, in place of any that they have."""
    start, confidence = 0, pending if with_confidence else None
    for sentence in sentences:
        stop = start + len(sentence.forms)
        sentence._span, start = slice(start, stop), stop
        sentence._columns, sentence._confidence = {}, None
        sentence._pending_columns, sentence._pending_confidence = pending, confidence


def filled_columns(sentences: Iterable[Sentence], among: Iterable[str] = COLUMNS) -> list[str]:
    """The columns that hold anything but blanks."""
    filled: set[str] = set()
    for sentence in sentences:
        for column, tags in sentence.columns.items():
            if column not in filled and tags.count(BLANK) < len(tags):
                filled.add(column)
    return [column for column in among if column in filled]


def flat_labels(sentences: Iterable[Sentence], column: str) -> list[str | None]:
    """The labels of all words, end to end."""
    return list(chain.from_iterable(sentence.labels(column) for sentence in sentences))


def count_words(sentences: Iterable[Sentence]) -> int:
    return sum(len(sentence.forms) for sentence in sentences)
