"""The table of formats, which serves corpora, `tag`'s input and every output."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, islice

from postagger.corpus.formats import conllu, jsonl, negra, ontonotes, slash, tables, trees, vertical
from postagger.corpus.formats.base import Format, Origin, Sample, Writer
from postagger.corpus.formats.refusals import foreign_layout, refusal
from postagger.corpus.formats.tables.workbooks import workbook_lines
from postagger.errors import UsageError, does_not_apply
from postagger.io.inputs import PathLike, Source, plain_suffix, read_lines
from postagger.sentence import Sentence

# Detectors are asked in this order, so the formats that are surest of themselves come first.
_ROWS = tuple(
    row
    for module in (conllu, jsonl, negra, ontonotes, trees, vertical, slash, tables)
    for row in module.FORMATS
)
FORMATS = {each.name: each for each in _ROWS}
CORPUS_FORMATS = [each.name for each in _ROWS if each.read]
WRITERS: dict[str, Writer] = {each.name: each.writer for each in _ROWS if each.writer}

SAMPLE_LINES = 300


@dataclass(frozen=True)
class ReadOptions:
    """How to read a corpus, where detection is not enough."""

    format: str | None = None
    encoding: str = "utf-8"
    fields: str | None = None
    tag_map: PathLike | None = None

    def __post_init__(self) -> None:
        if self.format not in (None, *CORPUS_FORMATS):
            choices = ", ".join(CORPUS_FORMATS)
            raise UsageError(f"Unknown format {self.format!r}. Choose from: {choices}.")


def implied_input_format(source: Source) -> str | None:
    return next((each.name for each in _ROWS if source.suffix in each.suffixes), None)


def output_format(named: str | None, output: PathLike | None, default: str) -> str:
    """The format that is named, or else the one that the output's suffix implies."""
    if named is not None and named not in WRITERS:
        raise UsageError(f"Unknown format {named!r}. Choose from: {', '.join(WRITERS)}.")
    suffix = plain_suffix(output or "")
    if named is not None or suffix == ".txt" or suffix in WRITERS[default].suffixes:
        return named or default
    return next((name for name, writer in WRITERS.items() if suffix in writer.suffixes), default)


def lines_of(source: Source, encoding: str, format: str | None = None) -> Generator[str]:
    is_workbook = format == tables.XLSX.name or source.suffix in tables.XLSX.suffixes
    return workbook_lines(source) if is_workbook else read_lines(source, encoding)


def detect_format(source: Source, encoding: str) -> Format | None:
    """None means plain text, a layout that we do not know, or nothing at all."""
    with closing(lines_of(source, encoding)) as lines:
        return _detect(Sample(list(islice(lines, SAMPLE_LINES)), source.suffix))


def _detect(sample: Sample) -> Format | None:
    if not any(line.strip() for line in sample.lines):
        return None
    if sample.suffix in tables.XLSX.suffixes:
        return tables.XLSX
    rows = jsonl.FORMATS if foreign_layout(sample) else _ROWS
    return next((each for each in rows if each.detect and each.detect(sample)), None)


def read_file(source: Source, options: ReadOptions) -> Iterator[Sentence]:
    rest = lines_of(source, options.encoding, options.format)
    sample = Sample(list(islice(rest, SAMPLE_LINES)), source.suffix)
    lines = chain(sample.lines, rest)
    format = FORMATS[options.format] if options.format else _detect(sample)
    if options.fields and format is None:
        format = tables.SPACED
    if format is None or format.read is None:
        if any(line.strip() for line in lines):
            raise refusal(source.name, sample, CORPUS_FORMATS)
    elif options.fields and not format.takes_fields:
        raise does_not_apply("--fields", f"it is for tables, and {source.name} is {format.name}")
    else:
        yield from format.read(lines, Origin(source.name, fields=options.fields))
