"""Reading CoNLL-U, CoNLL-U Plus and CoNLL-X.

Rows are split here and not by `conllu.parse`, which also splits at double spaces, accepts short
rows and loses the lines that retagging must leave as they were.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, count
from operator import itemgetter

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_dict_value, parse_id_value

from postagger.columns import BLANK, COLUMNS
from postagger.corpus.formats.base import Origin, Sample
from postagger.corpus.formats.tables.words import read_table
from postagger.corpus.limits import LONGEST_SENTENCE, unbroken_sentence
from postagger.errors import error_at, quoted
from postagger.sentence import Heading, Rows, Sentence

_WIDTH = len(DEFAULT_FIELDS)
FORM, HEAD, _MISC = map(DEFAULT_FIELDS.index, ("form", "head", "misc"))
# The columns that have a field of their own, by its place, and those that go under a key in MISC.
COLUMN_AT = {DEFAULT_FIELDS.index(c.conllu_field): n for n, c in COLUMNS.items() if not c.misc_key}
MISC_KEYS = {name: column.misc_key for name, column in COLUMNS.items() if column.misc_key}

DECLARATION = "# global.columns"
_ROW_START = re.compile(r"\d+([-.]\d+)?\t")
_IDS = [str(number) for number in range(1, 1001)]


def detect(sample: Sample) -> bool:
    opening = next(line for line in sample.lines if line.strip())
    standard = sum(
        bool(_ROW_START.match(row)) and row.rstrip().count("\t") == _WIDTH - 1
        for row in sample.rows
    )
    named = sample.suffix == ".conllu" or opening.startswith(DECLARATION)
    return named or standard > len(sample.rows) / 2


def read_conllu(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    """With fields picked by the user, the file is read as a plain table."""
    if origin.fields:
        return read_table("\t ", lines, origin)
    return _read_blocks(lines, origin)


def _read_blocks(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    name, declaration = origin.name, origin.opening * origin.opening.startswith(DECLARATION)
    block: list[str] = []
    rows = 0
    for number, line in enumerate(chain(lines, [""]), origin.first_line):
        if line := line.rstrip(" \t"):
            block.append(line)
            if line[0] == "#":
                declaration = line if line.startswith(DECLARATION) else declaration
            elif (rows := rows + 1) > 2 * LONGEST_SENTENCE:  # ranges take rows too
                # IDs that restart are the likelier fault, and reading the rows names that.
                _sentence(Rows(block, declared_fields(declaration), declaration), name, number + 1)
                raise unbroken_sentence(name, number + 1 - len(block))
        elif rows:  # comments wait for their sentence
            yield _sentence(Rows(block, declared_fields(declaration), declaration), name, number)
            block, rows = [], 0


@lru_cache(8)
def declared_fields(declaration: str) -> tuple[str, ...]:
    return tuple(declaration.partition("=")[2].lower().split()) or DEFAULT_FIELDS


def _sentence(original: Rows, name: str, end_line: int) -> Sentence:
    first_line = end_line - len(original.lines)
    rows = _standard_rows(original, name, first_line)
    words: list[list[str]] = []
    lines = []
    new_paragraph, heading = False, None
    for number, row in enumerate(rows, first_line):
        if row[0] == "#":
            if (remark := row.lstrip("# ")).startswith("newdoc"):
                heading = Heading(remark.partition("=")[2].strip() or str(number))
            new_paragraph |= remark.startswith(("newpar", "newdoc"))
            continue
        cells = row.split("\t")
        if len(cells) != _WIDTH or "" in cells or " \t" in row or "\t " in row:
            cells = _tidy(cells, name, number)
        before = len(words)
        if (before < 1000 and cells[0] == _IDS[before]) or _is_word(cells[0], before, name, number):
            words.append(cells)
            lines.append(number)
    if not words:
        raise error_at(name, end_line - 1, "this sentence has no words.")
    columns = {column: list(map(itemgetter(at), words)) for at, column in COLUMN_AT.items()}
    miscs = list(map(itemgetter(_MISC), words))
    for column, key in MISC_KEYS.items():
        if key in "".join(miscs):
            columns[column] = [(parse_dict_value(misc) or {}).get(key) or BLANK for misc in miscs]
    forms = list(map(itemgetter(FORM), words))
    sentence = Sentence(forms, columns, path=name, lines=lines, rows=original)
    sentence.new_paragraph, sentence.new_document = new_paragraph, heading
    return sentence


def _tidy(cells: list[str], name: str, number: int) -> list[str]:
    if len(cells) != _WIDTH:
        raise _wrong_width(cells, _WIDTH, name, number)
    cells = [cell.strip(" ") for cell in cells]
    if not cells[FORM]:
        raise error_at(name, number, "the FORM field is empty.")
    return [cell or BLANK for cell in cells]


def _wrong_width(cells: list[str], width: int, name: str, number: int) -> Exception:
    return error_at(
        name,
        number,
        f"expected {width} fields separated by tabs, found {len(cells)}. "
        "Write _ in a field that is empty.",
    )


def _is_word(identifier: str, words_before: int, name: str, number: int) -> bool:
    """False for ranges and empty nodes."""
    try:
        parsed = parse_id_value(identifier)
    except ParseException, ValueError:
        parsed = None
    if isinstance(parsed, tuple) and (parsed[1] == "." or parsed[0] == words_before + 1):
        return False
    if parsed != words_before + 1:
        raise error_at(
            name,
            number,
            f"expected word ID {words_before + 1}, found {quoted(identifier)}. "
            "IDs count up from 1, and a blank line must end each sentence.",
        )
    return True


def _standard_rows(original: Rows, name: str = "", first_line: int = 1) -> list[str]:
    """Lay CoNLL-U Plus rows out in the ten standard fields."""
    rows, fields = original.lines, original.fields
    if fields == DEFAULT_FIELDS:
        return rows
    standard, numbers = [], count(1)
    for number, row in enumerate(rows, first_line):
        if row[0] != "#":
            cells = row.split("\t")
            if len(cells) != len(fields):
                raise _wrong_width(cells, len(fields), name, number)
            known = {"id": str(next(numbers)), **dict(zip(fields, cells, strict=True))}
            if "form" not in known:
                raise error_at(name, number, "`# global.columns` names no FORM field.")
            row = "\t".join(known.get(field, BLANK) for field in DEFAULT_FIELDS)
        standard.append(row)
    return standard


def written_tokens(rows: Rows) -> Iterator[tuple[str, int, bool]]:
    """Yield each token's text, how many words it holds, and whether a space follows."""
    rows_of_words = [row.split("\t") for row in _standard_rows(rows) if row[0] != "#"]
    total = sum(cells[0].strip().isdigit() for cells in rows_of_words)
    covered = 0
    for cells in rows_of_words:
        first, _, last = cells[0].strip().partition("-")
        if "." not in first and covered < int(first) <= total:
            size = min(int(last or first), total) - covered
            covered += size
            yield cells[FORM].strip(" "), size, "SpaceAfter=No" not in cells[-1]


def comment(rows: Rows, key: str) -> str | None:
    for row in rows.lines:
        if row[0] == "#":
            for found, value in parse_comment_line(row):
                if found == key:
                    return value
    return None
