"""Reading a table that has a word on each row, with or without markup between the rows."""

import re
from ast import literal_eval
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from operator import itemgetter

from postagger.columns import BLANK, COLUMNS, TAG_COLUMNS
from postagger.corpus.formats.base import BOOKKEEPING, Origin
from postagger.corpus.formats.structure import Structure, is_markup
from postagger.corpus.formats.tables.cells import (
    COMMENT,
    Numbered,
    distinct_headings,
    find_delimiter,
    is_aside,
    splitter,
    whole_rows,
)
from postagger.corpus.formats.tables.fields import (
    Row,
    find_header,
    infer_fields,
    is_our_header,
    named_fields,
)
from postagger.corpus.limits import LONGEST_SENTENCE, unbroken_sentence
from postagger.errors import PostaggerError, error_at, quoted
from postagger.io.notices import log
from postagger.io.spreadsheets import unguarded
from postagger.sentence import Heading, Sentence

SAMPLE_LINES = 2000
# How the Language Bank of Finland, and we, name the fields of a vertical file.
DECLARATION = "<!-- #vrt positional-attributes: {} -->"
# TreeTagger leaves no blank lines. These tags end a sentence, along with any closers after them.
STOP_TAGS = frozenset(("SENT", "$."))
_CLOSERS = frozenset(("''", ")", "]", "”", "’", "»"))
_NO_LEMMA = frozenset(("<unknown>", "@card@", "@ord@"))
_TEXT = re.compile(r"(?s)(\S+\s+){3}\S|\S+\s.*\w\w[.!?]\Z")
_LISTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+""")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}


def read_table(
    delimiters: str, lines: Iterable[str], origin: Origin, *, is_workbook: bool = False
) -> Iterator[Sentence]:
    sample = list(islice(lines := iter(lines), SAMPLE_LINES))
    table = _Table(sample, find_delimiter(sample, delimiters) or delimiters[0], origin)
    table.has_guards = is_our_header(table.header) and not is_workbook
    if table.fields:
        yield from table.sentences(table.below_header(chain(sample, lines)))


class _Table:
    """How a table is laid out, going by its first lines."""

    # Whether we wrote it, with an apostrophe before each cell that looks like a formula.
    has_guards = False

    def __init__(self, sample: Sequence[str], delimiter: str, origin: Origin) -> None:
        self.name, self.delimiter, self.split = origin.name, delimiter, splitter(delimiter)
        self.has_markup = any(map(is_markup, sample)) and delimiter in "\t "
        self.header, self.skip = self._find_header(sample, origin)
        below = (self.split(line) for _, line in self.below_header(sample) if not is_aside(line))
        body = [row for row in below if any(row) and row[0] != "-DOCSTART-"]
        widths = Counter(map(len, body or [[]]))
        self.width = max(widths.most_common(1)[0][0], len(self.header or ()))
        has_stops = any(not STOP_TAGS.isdisjoint(row[1:3]) for row in body)
        self._ends_at_stops = has_stops and not _has_blank_lines(sample)
        self.fields = named_fields(origin.fields, self.header) if origin.fields and body else {}
        if body and "form" not in self.fields:
            is_vertical = (
                self.has_markup or self._ends_at_stops or any("SENT" in r[1:2] for r in body)
            )
            self.fields = infer_fields(
                self.header, body, origin, self.fields, is_vertical=is_vertical
            )
        if max(self.fields.values(), default=-1) >= self.width:
            raise PostaggerError(
                f"{self.name} has {self.width} fields, and --fields names one beyond."
            )
        self._columns = {c: self.fields[c] for c in COLUMNS if c in self.fields}
        self._has_sentence_rows = bool(body) and self._holds_sentences(body)
        at = self._columns.get("lemma", self.width)
        lemmas = [row[at] for row in body if len(row) > at and row[0].isalpha()]
        # Sketch Engine's `goat-n`.
        self._has_lempos = bool(lemmas) and all(re.search(".-[a-z]$", each) for each in lemmas)
        used = {self.fields.get("form"), *self._columns.values()}
        names = distinct_headings(self.header or [""] * self.width * self.has_markup)
        self._others = {self._kept_as(names, at): at for at in range(len(names)) if at not in used}

    def _kept_as(self, names: Sequence[str], at: int) -> str:
        """The user's own `start` or `confidence` must not be taken for ours."""
        is_ours = is_our_header(self.header) or self.fields.get(names[at]) == at
        return f"source_{names[at]}" if names[at] in BOOKKEEPING and not is_ours else names[at]

    def _find_header(self, sample: Sequence[str], origin: Origin) -> tuple[Row | None, int]:
        """And how many lines go before the first word."""
        before, after = DECLARATION.split("{}")
        for line in sample[:5]:
            if line.startswith(before) and line.rstrip().endswith(after):
                return line.rstrip()[len(before) : -len(after)].replace("/", "").split(), 0
        rows = [[] if is_aside(line) else self.split(line) for line in sample]
        if (at := find_header(rows, needs_tags=origin.needs_tags)) is None:
            return None, 0
        log.info("%s: read %s as the header.", self.name, quoted(" ".join(rows[at])))
        return rows[at], at + 1

    def below_header(self, lines: Iterable[str]) -> Iterator[Numbered]:
        numbered = islice(enumerate(lines, 1), self.skip, None)
        if self.header and self.delimiter in ",;":
            return whole_rows(numbered, self.delimiter, len(self.header))
        return numbered

    def _holds_sentences(self, body: Sequence[Row]) -> bool:
        """Whether each row has a sentence's words in one cell, and as many tags in another."""
        places = [self.fields["form"], *self._columns.values()]
        sizes = [[len(_items(row[at])) for at in places] for row in body if len(row) > max(places)]
        several = [each for each in sizes if each[0] > 1]
        aligned = sum(len(each) > 1 and len(set(each)) == 1 for each in several)
        if 3 * len(several) > len(sizes) and aligned > 0.9 * len(several):
            return True
        # With no header to say otherwise, a text may also have been taken for tags.
        doubted = places[:1] if self.header else places
        texts = [
            row[at] for row in body for at in doubted if at < len(row) and _TEXT.match(row[at])
        ]
        if texts and 2 * len(texts) >= len(body):
            raise PostaggerError(
                f"{self.name} has a text on each row, such as {quoted(texts[-1])}, and not a word. "
                "To tag the texts, name their field with --text-field, or use -i paragraphs."
            )
        return False

    def sentences(self, lines: Iterable[Numbered]) -> Iterator[Sentence]:
        structure, document = Structure(), ""
        for rows, numbers in self._groups(lines, structure):
            sentence = self._as_sentence(rows, numbers)
            sentence.new_document = structure.take_heading()
            if "document" in self.fields:
                name = rows[0][self.fields["document"]] or document
                if name != document:
                    sentence.new_document = Heading(unguarded(document := name))
            yield sentence

    def _groups(
        self, lines: Iterable[Numbered], structure: Structure
    ) -> Iterator[tuple[list[Row], list[int]]]:
        """The rows of each sentence, and their lines."""
        fields, split, header, width = self.fields, self.split, self.header, self.width
        form_at, id_at, sentence_at, document_at = map(
            fields.get, ("form", "id", "sentence", "document")
        )
        assert form_at is not None
        # With a headed field of sentences, an empty row is only the spreadsheet's padding.
        has_padding = sentence_at is not None and header is not None
        counts_words = id_at is not None and (sentence_at is None or is_our_header(header))
        rows: list[Row] = []
        numbers: list[int] = []
        marks, document, stopped = ("", ""), "", False  # marks: the last two sentence numbers

        def finish() -> Iterator[tuple[list[Row], list[int]]]:
            nonlocal rows, numbers
            if rows:
                yield rows, numbers
            rows, numbers = [], []

        for number, line in lines:
            if self.has_markup and is_markup(line):
                if structure.parts_sentences(line):
                    yield from finish()
                structure.follow(line)
                continue
            cells = split(line)
            if not any(cells) or cells[0] == "-DOCSTART-" or cells == header:
                if not has_padding or cells == header:
                    yield from finish()
                    marks = "", ""
                continue
            if line[0] == "#" and self._is_comment(line, cells):
                continue
            if len(cells) != width or not cells[form_at] or "\n" in line:
                cells = self._mended(cells, line, number)
            if document_at is not None and cells[document_at] not in ("", document):
                yield from finish()
                marks, document = ("", ""), cells[document_at]
            if counts_words and cells[id_at or 0] == "1":
                yield from finish()
            if sentence_at is not None and (mark := cells[sentence_at]) not in ("", marks[-1]):
                if mark == marks[-2] and len(rows) == 1:
                    problem = f"{quoted(marks[-1])} breaks into sentence {mark}."
                    raise error_at(self.name, numbers[0], f"{problem} Correct its number.")
                if marks[-1]:
                    yield from finish()
                marks = marks[-1], mark
            if self._ends_at_stops and not structure.in_sentence:
                is_stop = not STOP_TAGS.isdisjoint(cells[1:3])
                if stopped and not (stopped := is_stop or cells[form_at] in _CLOSERS):
                    yield from finish()
                stopped |= is_stop
            rows.append(cells)
            numbers.append(number)
            if self._has_sentence_rows:
                yield from finish()
            elif len(rows) > LONGEST_SENTENCE:
                raise unbroken_sentence(self.name, numbers[0])
        yield from finish()

    def _is_comment(self, line: str, cells: Row) -> bool:
        """Of a line that begins with `#`. It may also be a hashtag's row, and even a short one."""
        if COMMENT.match(line) or len(cells) > self.width:
            return True
        if len(cells) == self.width:
            return False
        if len(cells) == 1:
            return len(line) > 1 and re.fullmatch(r"#\w+", line) is None
        return " " in cells[0] or (self.delimiter == " " and not cells[1].isupper())

    def _mended(self, cells: Row, line: str, number: int) -> Row:
        """A row may lack its last cells, if the word's and the first tag's are not among them."""
        tags = [at for column, at in self._columns.items() if column in TAG_COLUMNS]
        least = max(self.fields["form"], min(tags, default=0)) + 1
        if len(cells) < least or not cells[self.fields["form"]]:
            problem = f"lacks a word or a tag. Each row needs {least} fields; "
            problem += "write _ for a tag that is not known."
        elif any(cells[self.width :]):
            problem = f"has {len(cells)} fields where other rows have {self.width}. "
            problem += "Separate fields with tabs, or quote a word that holds the separator."
        else:
            cells += [""] * (self.width - len(cells))
            read = () if self._has_sentence_rows else (self.fields["form"], *self._columns.values())
            if not any("\n" in cells[at] for at in read):
                return cells[: self.width]
            problem = 'has a line break in a word or a tag. A quote as a word is written """".'
        raise error_at(self.name, number, f"{quoted(line)} {problem}")

    def _as_sentence(self, rows: Sequence[Row], numbers: list[int]) -> Sentence:
        def field(at: int) -> list[str]:
            cells = list(map(itemgetter(at), rows))
            if self.has_guards and "'" in "".join(cells):
                return list(map(unguarded, cells))
            if self.has_markup and "&" in "".join(cells):
                return [re.sub("|".join(_ENTITIES), lambda m: _ENTITIES[m[0]], c) for c in cells]
            return _items(cells[0]) if self._has_sentence_rows else cells

        forms = field(self.fields["form"])
        tags = {c: [tag or BLANK for tag in field(at)] for c, at in self._columns.items()}
        if self._has_lempos:
            tags["lemma"] = [re.sub("(?<=.)-[a-z]$", "", each) for each in tags["lemma"]]
        if not _NO_LEMMA.isdisjoint(tags.get("lemma", ())):
            tags["lemma"] = [BLANK if each in _NO_LEMMA else each for each in tags["lemma"]]
        sentence = Sentence(forms, tags, path=self.name, lines=numbers)
        if self._has_sentence_rows:
            sentence.lines = numbers * len(forms)
            if any(len(own) != len(forms) for own in tags.values()):
                raise error_at(self.name, numbers[0], "this row has not one tag for each word.")
        elif self.header or self._others:
            sentence.cells = {name: field(at) for name, at in self._others.items()}
        return sentence


def _items(cell: str) -> list[str]:
    """The words or tags in one cell: parted by spaces, or a list as pandas and NumPy print it."""
    if cell[:1] + cell[-1:] == "[]" and not _LISTED.sub("", cell[1:-1]).strip(", \n"):
        with suppress(SyntaxError, ValueError):
            return [str(literal_eval(item)) for item in _LISTED.findall(cell)]
    return cell.split()


def _has_blank_lines(sample: Sequence[str]) -> bool:
    return "\n\n" in "\n".join(map(str.strip, sample)).strip()
