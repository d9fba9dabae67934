"""The corpus formats, and telling them apart by their first lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from postagger.corpus.formats.conllu import PLUS_HEADER, read_conllu
from postagger.corpus.formats.slash import find_separator, read_slash
from postagger.corpus.formats.tables import find_delimiter, read_columns
from postagger.corpus.formats.trees import LEAF, read_trees
from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import PathLike, Source, read_lines
from postagger.sentence import Sentence

_READERS = {"conllu": read_conllu, "conllx": read_conllu, "slash": read_slash, "trees": read_trees}
_DELIMITERS = {"conll2000": "\t ", "conll2003": "\t ", "tsv": "\t", "csv": ",;"}
FORMATS = (*_READERS, *_DELIMITERS)
_SAMPLE_LINES = 300
_TREE_START = re.compile(r"\s*\(([^\s()/,;]*\s*(\(|$)|[^\s()/,;]+ [^\s()]+\))")
_CONLLU_ROW = re.compile(r"\d+([-.]\d+)?\t")


@dataclass(frozen=True)
class ReadOptions:
    """How to read a corpus, where detection is not enough."""

    format: str | None = None
    encoding: str = "utf-8"
    fields: str | None = None
    tag_map: PathLike | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise UsageError(f"Unknown format {self.format!r}. Choose from: {', '.join(FORMATS)}.")


def sample_lines(lines: Iterator[str]) -> list[str]:
    return list(islice(lines, _SAMPLE_LINES))


def detect_format(sample: Sequence[str], suffix: str) -> str | None:
    """None means plain text, or nothing at all."""
    filled = [line for line in sample if line.strip()]
    rows = [line for line in filled if not line.startswith(("#", "*x*"))]
    if not filled:
        return None
    ten_fields = sum(bool(_CONLLU_ROW.match(r)) and r.rstrip().count("\t") == 9 for r in rows)
    if suffix == ".conllu" or filled[0].startswith(PLUS_HEADER) or ten_fields > len(rows) / 2:
        return "conllu"
    if rows and _TREE_START.match(rows[0]) and any(map(LEAF.search, rows[:20])):
        return "trees"
    delimiter = find_delimiter(sample)
    if find_separator(rows) and not (delimiter in (",", ";") and suffix == ".csv"):
        return "slash"
    if delimiter is None or (delimiter != "\t" and _is_prose(rows, delimiter)):
        return None
    return {"\t": "tsv", " ": "conll2000"}.get(delimiter, "csv")


def _is_prose(rows: Sequence[str], delimiter: str) -> bool:
    """Sentences of equal length look like a table, but none of their fields looks like tags."""
    if delimiter != " ":
        return sum(row.count(" ") > row.count(delimiter) + 1 for row in rows) > len(rows) / 2
    table = [row.split() for row in rows]
    for position in range(1, min(map(len, table[-3:]), default=0)):
        cells = [row[position] for row in table if len(row) > position]
        in_capitals = sum(cell == cell.upper() for cell in cells) > 0.8 * len(cells)
        repeats = len(cells) > 20 and len(set(cells)) < len({row[0] for row in table}) * 0.7
        if (in_capitals and any(map(str.isupper, cells))) or repeats:
            return False
    return True


def read_file(source: Source, options: ReadOptions) -> Iterator[Sentence]:
    lines = read_lines(source, options.encoding)
    sample = sample_lines(lines)
    name = options.format or detect_format(sample, source.suffix)
    if options.fields and name in ("conllu", "conllx", None):
        name = "conll2000"
    if name in _READERS:
        yield from _READERS[name](chain(sample, lines), source.name)
    elif name is not None:
        yield from read_columns(
            chain(sample, lines), source.name, _DELIMITERS[name], options.fields
        )
    elif any(line.strip() for line in chain(sample, lines)):
        raise PostaggerError(
            f"{source.name} looks like plain text, and a corpus needs a tag for each word. "
            f"If it has tags, name its format with --corpus-format ({', '.join(FORMATS)})."
        )
