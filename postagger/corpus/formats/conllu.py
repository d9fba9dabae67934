"""CoNLL-U, CoNLL-U Plus and CoNLL-X.

Rows are split here and not by `conllu.parse`, which also splits at double spaces, accepts short
rows and loses the lines that retagging must leave as they were.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import itemgetter

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_dict_value, parse_id_value

from postagger.corpus.limits import LONGEST_SENTENCE, unbroken_sentence
from postagger.errors import error_at, quoted
from postagger.sentence import BLANK, CHUNK_KEY, Rows, Sentence

FIELD_OF_COLUMN = {"upos": 3, "xpos": 4, "feats": 5}
PLUS_HEADER = "# global.columns"
_WIDTH = len(DEFAULT_FIELDS)
_IDS = [str(number) for number in range(1, 1001)]


def read_conllu(
    lines: Iterable[str], name: str, first_line: int = 1, fields: Sequence[str] | None = None
) -> Iterator[Sentence]:
    block: list[str] = []
    rows = 0
    for number, line in enumerate(chain(lines, [""]), first_line):
        if line := line.rstrip(" \t"):
            block.append(line)
            if line[0] == "#":
                fields = declared_fields(line) or fields
            elif (rows := rows + 1) > 2 * LONGEST_SENTENCE:  # ranges take rows too
                # IDs that restart are the likelier fault, and reading the rows names that.
                _sentence(Rows(block, fields or DEFAULT_FIELDS), name, number + 1)
                raise unbroken_sentence(name, number + 1 - len(block))
        elif rows:  # comments wait for their sentence
            yield _sentence(Rows(block, fields or DEFAULT_FIELDS), name, number)
            block, rows = [], 0


def declared_fields(line: str) -> list[str] | None:
    return line.partition("=")[2].lower().split() if line.startswith(PLUS_HEADER) else None


def _sentence(original: Rows, name: str, end_line: int) -> Sentence:
    first_line = end_line - len(original.lines)
    rows = _standard_rows(original, name, first_line)
    words: list[list[str]] = []
    lines = []
    new_paragraph = False
    for number, row in enumerate(rows, first_line):
        if row[0] == "#":
            new_paragraph |= row.lstrip("# ").startswith(("newpar", "newdoc"))
            continue
        cells = row.split("\t")
        if len(cells) != _WIDTH or "" in cells or " \t" in row or "\t " in row:
            cells = _tidy(cells, name, number)
        count = len(words)
        if (count < 1000 and cells[0] == _IDS[count]) or _is_word(cells[0], count, name, number):
            words.append(cells)
            lines.append(number)
    if not words:
        raise error_at(name, end_line - 1, "this sentence has no words.")
    columns = {
        column: list(map(itemgetter(index), words)) for column, index in FIELD_OF_COLUMN.items()
    }
    if CHUNK_KEY in words[0][9]:
        columns["chunk"] = [
            (parse_dict_value(cells[9]) or {}).get(CHUNK_KEY) or BLANK for cells in words
        ]
    forms = list(map(itemgetter(1), words))
    return Sentence(
        forms, columns, new_paragraph=new_paragraph, path=name, lines=lines, rows=original
    )


def _tidy(cells: list[str], name: str, number: int) -> list[str]:
    if len(cells) != _WIDTH:
        raise _wrong_width(cells, _WIDTH, name, number)
    cells = [cell.strip(" ") for cell in cells]
    if not cells[1]:
        raise error_at(name, number, "the FORM field is empty.")
    if not cells[3] and cells[4] in ("", BLANK):
        raise error_at(name, number, f"{quoted(cells[1])} has no tag. Write _ to leave it out.")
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
    except (ParseException, ValueError):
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
    rows, fields = original
    if tuple(fields) == DEFAULT_FIELDS:
        return rows
    standard, count = [], 0
    for number, row in enumerate(rows, first_line):
        if row[0] != "#":
            cells = row.split("\t")
            if len(cells) != len(fields):
                raise _wrong_width(cells, len(fields), name, number)
            count += 1
            known = {"id": str(count), **dict(zip(fields, cells, strict=True))}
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
            yield cells[1].strip(" "), size, "SpaceAfter=No" not in cells[-1]


def comment(rows: Rows, key: str) -> str | None:
    for row in rows.lines:
        if row[0] == "#":
            for found, value in parse_comment_line(row):
                if found == key:
                    return value
    return None
