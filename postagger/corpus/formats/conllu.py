"""CoNLL-U, CoNLL-U Plus and CoNLL-X.

Rows are split here and not by `conllu.parse`, which also splits at double spaces, accepts short
rows and loses the lines that retagging must leave as they were.
"""

import dataclasses
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, repeat
from operator import itemgetter

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_dict_value, parse_id_value

from postagger.columns import BLANK, COLUMNS
from postagger.corpus.formats.base import Format, Origin, Sample, Writer, interleaved
from postagger.corpus.formats.tables import SPACED
from postagger.corpus.limits import LONGEST_SENTENCE, unbroken_sentence
from postagger.errors import PostaggerError, error_at, quoted
from postagger.sentence import Rows, Sentence

_WIDTH = len(DEFAULT_FIELDS)
_FORM, _UPOS, _XPOS, _HEAD, _MISC = map(
    DEFAULT_FIELDS.index, ("form", "upos", "xpos", "head", "misc")
)
# The columns that have a field of their own, by its place, and those that go under a key in MISC.
_COLUMN_AT = {DEFAULT_FIELDS.index(c.conllu_field): n for n, c in COLUMNS.items() if not c.misc_key}
_MISC_KEYS = {name: column.misc_key for name, column in COLUMNS.items() if column.misc_key}

_DECLARATION = "# global.columns"
_ROW_START = re.compile(r"\d+([-.]\d+)?\t")
_IDS = [str(number) for number in range(1, 1001)]
# Marks where a sentence's id goes, which only the finisher can know.
_UNNUMBERED = "# sent_id = \n"
_TREE_AND_MISC = ("\t_\t_\t_\tSpaceAfter=No\n", "\t_\t_\t_\t_\n")


def _detect(sample: Sample) -> bool:
    opening = next(line for line in sample.lines if line.strip())
    standard = sum(
        bool(_ROW_START.match(row)) and row.rstrip().count("\t") == _WIDTH - 1
        for row in sample.rows
    )
    named = sample.suffix == ".conllu" or opening.startswith(_DECLARATION)
    return named or standard > len(sample.rows) / 2


def read_conllu(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    """With fields picked by the user, the file is read as a plain table."""
    if origin.fields and SPACED.read:
        return SPACED.read(lines, origin)
    return _read_blocks(lines, origin)


def _read_blocks(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    name, declaration = origin.name, origin.opening * origin.opening.startswith(_DECLARATION)
    block: list[str] = []
    rows = 0
    for number, line in enumerate(chain(lines, [""]), origin.first_line):
        if line := line.rstrip(" \t"):
            block.append(line)
            if line[0] == "#":
                declaration = line if line.startswith(_DECLARATION) else declaration
            elif (rows := rows + 1) > 2 * LONGEST_SENTENCE:  # ranges take rows too
                # IDs that restart are the likelier fault, and reading the rows names that.
                _sentence(Rows(block, _fields(declaration), declaration), name, number + 1)
                raise unbroken_sentence(name, number + 1 - len(block))
        elif rows:  # comments wait for their sentence
            yield _sentence(Rows(block, _fields(declaration), declaration), name, number)
            block, rows = [], 0


@lru_cache(8)
def _fields(declaration: str) -> tuple[str, ...]:
    return tuple(declaration.partition("=")[2].lower().split()) or DEFAULT_FIELDS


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
        before = len(words)
        if (before < 1000 and cells[0] == _IDS[before]) or _is_word(cells[0], before, name, number):
            words.append(cells)
            lines.append(number)
    if not words:
        raise error_at(name, end_line - 1, "this sentence has no words.")
    columns = {column: list(map(itemgetter(at), words)) for at, column in _COLUMN_AT.items()}
    miscs = list(map(itemgetter(_MISC), words))
    for column, key in _MISC_KEYS.items():
        if key in "".join(miscs):
            columns[column] = [(parse_dict_value(misc) or {}).get(key) or BLANK for misc in miscs]
    forms = list(map(itemgetter(_FORM), words))
    return Sentence(
        forms, columns, new_paragraph=new_paragraph, path=name, lines=lines, rows=original
    )


def _tidy(cells: list[str], name: str, number: int) -> list[str]:
    if len(cells) != _WIDTH:
        raise _wrong_width(cells, _WIDTH, name, number)
    cells = [cell.strip(" ") for cell in cells]
    if not cells[_FORM]:
        raise error_at(name, number, "the FORM field is empty.")
    if not cells[_UPOS] and cells[_XPOS] in ("", BLANK):
        raise error_at(name, number, f"{quoted(cells[_FORM])} has no tag. Write _ to leave it out.")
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
            yield cells[_FORM].strip(" "), size, "SpaceAfter=No" not in cells[-1]


def comment(rows: Rows, key: str) -> str | None:
    for row in rows.lines:
        if row[0] == "#":
            for found, value in parse_comment_line(row):
                if found == key:
                    return value
    return None


def write_conllu(sentence: Sentence, columns: Sequence[str]) -> str:
    if sentence.rows is not None:
        return _retagged(sentence, sentence.rows, columns)
    if not (forms := sentence.forms):
        return ""
    spaces, ranges = [True] * len(forms), []
    text = " ".join(forms)
    if sentence.text is not None and sentence.starts and sentence.ends:
        spaces = [
            *map(int.__gt__, sentence.starts[1:], sentence.ends, strict=False),
            sentence.space_after,
        ]
        text = sentence.text
        multiword = len(set(sentence.starts)) < len(forms)
        if multiword or not text.isprintable() or "  " in text:
            tokens = list(sentence.tokens(forms_alone=True))
            text = "".join([token.text + " " * token.space_after for token in tokens]).rstrip(" ")
            ranges = [token for token in tokens if token.stop - token.first > 1]
            for token in ranges:
                spaces[token.first : token.stop] = [True] * (token.stop - token.first)
    tails = list(map(_TREE_AND_MISC.__getitem__, spaces))
    for column, key in _MISC_KEYS.items():
        if column in columns:
            tagged = map(_with_misc, tails, repeat(key), sentence.tags_or_blanks(column))
            tails = [f"{tail}\n" for tail in tagged]
    tag_fields: list[str | Sequence[str]] = []
    for at in range(_FORM + 1, _HEAD):
        name = _COLUMN_AT.get(at, "")
        tag_fields += ["\t", sentence.tags_or_blanks(name)] if name in columns else ["\t_"]
    ids = _ids(len(forms)).copy()
    for token in ranges:
        head = f"{token.first + 1}-{token.stop}\t{token.text}\t_\t_\t_\t_"
        ids[token.first] = head + _TREE_AND_MISC[token.space_after] + ids[token.first]
    rows = interleaved(len(forms), ids, forms, *tag_fields, tails)
    paragraph = "# newpar\n" * sentence.new_paragraph
    return f"{paragraph}{_UNNUMBERED}# text = {text}\n{''.join(rows)}\n"


@lru_cache(200)
def _ids(words: int) -> list[str]:
    return [f"{number}\t" for number in range(1, words + 1)]


def _with_misc(row: str, key: str, tag: str) -> str:
    """The row, without its line end, with that key of its last field set, or for a blank unset."""
    before, _, misc = row.removesuffix("\n").rpartition("\t")
    items = [item for item in misc.split("|") if item.partition("=")[0] not in (BLANK, key)]
    return f"{before}\t{'|'.join([f'{key}={tag}'] * (tag != BLANK) + items) or BLANK}"


def _retagged(sentence: Sentence, rows: Rows, columns: Sequence[str]) -> str:
    """The sentence's own lines, with only the given columns changed.

    In CoNLL-U Plus the file's declaration comes first, and the finisher keeps only one.
    """
    fields, in_fields, in_misc = rows.fields, [], []
    for column in map(COLUMNS.__getitem__, columns):
        tags = sentence.tags_or_blanks(column.name)
        if column.misc_key is None and column.conllu_field in fields:
            in_fields.append((fields.index(column.conllu_field), tags))
        elif column.misc_key is not None and fields[-1] == column.conllu_field:
            in_misc.append((column.misc_key, tags))
    if not in_fields and not in_misc:
        raise PostaggerError(f"{sentence.path} has no {columns[0].upper()} field. Try -f tsv.")
    id_at = fields.index("id") if "id" in fields else None
    written, word = [rows.declaration] if rows.declaration else [], 0
    for line in rows.lines:
        cells = line.split("\t")
        if line[0] != "#" and (id_at is None or cells[id_at].strip().isdigit()):
            for at, tags in in_fields:
                cells[at] = tags[word]
            line = "\t".join(cells)
            for key, tags in in_misc:
                line = _with_misc(line, key, tags[word])
            word += 1
        written.append(line)
    return "\n".join(written) + "\n\n"


class _Finisher:
    """Gives an id to each sentence that lacks one, and declares the file's fields once."""

    def __init__(self, prefix: str) -> None:
        # The validator allows no space in an id, and keeps the slash for parallel corpora.
        self._prefix = re.sub(r"[\s%]", lambda found: f"%{ord(found[0]):02X}", prefix)
        self._prefix = self._prefix.replace("/", ":")
        self._numbers = count(1)
        self._fields: tuple[str, ...] | None = None

    def __call__(self, text: str) -> str:
        if not text:
            return text
        opening = text[: text.index("\n") + 1] if text.startswith(_DECLARATION) else ""
        declarations = [opening]
        if _DECLARATION in text:
            pattern = re.compile(f"(?m)^{_DECLARATION}.*\n")
            declarations += pattern.findall(text)
            text = opening * (self._fields is None) + pattern.sub("", text)
        self._fields = self._fields or _fields(opening)
        if any(_fields(each) != self._fields for each in set(declarations)):
            raise PostaggerError(
                "These sentences come from CoNLL-U files that have different fields, so one "
                "CoNLL-U file cannot hold them. Give one file at a time, or use -f tsv."
            )
        first, *rest = text.split(_UNNUMBERED)
        numbered = (f"# sent_id = {self._prefix}{next(self._numbers)}\n{part}" for part in rest)
        return "".join([first, *numbered])


def _with_distinct_ids(sentences: Sequence[Sentence]) -> list[Sentence]:
    """An id that comes again, as when each file counts from 1, gets `-2`, `-3` and so on."""
    ids = [comment(each.rows, "sent_id") if each.rows else None for each in sentences]
    taken, suffixes = set(ids), {}
    distinct = []
    for sentence, own in zip(sentences, ids, strict=True):
        if own is not None and own not in suffixes:
            suffixes[own] = count(2)
        elif own is not None and sentence.rows is not None:
            taken.add(new := next(f"{own}-{n}" for n in suffixes[own] if f"{own}-{n}" not in taken))
            lines = [
                f"# sent_id = {new}" if re.match(r"#\s*sent_id\s*=", line) else line
                for line in sentence.rows.lines
            ]
            sentence = dataclasses.replace(sentence, rows=sentence.rows._replace(lines=lines))
        distinct.append(sentence)
    return distinct


FORMATS = (
    Format(
        name="conllu",
        suffixes=(".conllu", ".conllup"),
        detect=_detect,
        read=read_conllu,
        cut_at="blank line",
        takes_fields=True,
        writer=Writer(
            write=write_conllu,
            suffixes=(".conllu", ".conllup", ".conll", ".txt"),
            columns="all",
            has_alternatives=False,
            has_spacing=True,
            harmonise=_with_distinct_ids,
            finisher=_Finisher,
        ),
    ),
    Format(name="conllx", read=read_conllu, takes_fields=True),
)
