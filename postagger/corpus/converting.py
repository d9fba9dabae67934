"""`corpus convert` and `corpus split`."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import partition, shuffled_runs
from postagger.corpus.reading import read_whole
from postagger.corpus.sources import local_files
from postagger.corpus.writing import SUFFIXES, WRITERS, finished, output_format
from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import PathLike
from postagger.io.notices import log
from postagger.io.outputs import check_output, make_folder, open_output
from postagger.sentence import COLUMNS, Sentence, batched, filled_columns


def write_corpus(
    sentences: Sequence[Sentence], output: PathLike | None, format: str, columns: Sequence[str]
) -> None:
    numbers, write = count(1), WRITERS[format]
    with open_output(output) as stream:
        if format == "tsv" and len(columns) > 1:
            stream.write("\t".join(["form", *columns]).encode() + b"\n")
        for batch in batched(sentences, 10_000):
            stream.write(
                finished("".join([write(each, columns) for each in batch]), format, numbers)
            )


def convert(
    corpus: PathLike,
    output: PathLike | None,
    format: str | None,
    columns: Sequence[str] | None,
    options: ReadOptions,
) -> None:
    format = output_format(format, output, "conllu")
    if output is not None:
        check_output(output, [*local_files(corpus), options.tag_map])
    sentences = read_whole(corpus, options)
    filled = filled_columns(sentences)
    if missing := [column for column in columns or () if column not in filled]:
        raise PostaggerError(f"The corpus has no {missing[0]} tags. It has: {', '.join(filled)}.")
    write_corpus(sentences, output, format, columns or filled or COLUMNS[:1])


def split_corpus(
    corpus: PathLike,
    folder: Path,
    shares: dict[str, float],
    seed: int,
    format: str | None,
    options: ReadOptions,
) -> None:
    """Write train, dev and test files. `shares` gives the size of dev and test."""
    if min(shares.values()) < 0 or sum(shares.values()) >= 1:
        raise UsageError(
            "--dev and --test are shares, which must leave some sentences to train on."
        )
    format = output_format(format, None, "conllu")
    paths = {part: folder / f"{part}{SUFFIXES[format]}" for part in ("train", *shares)}
    for path in paths.values():
        if path.exists():
            raise PostaggerError(f"{path} exists. Name another folder with -o, or remove it.")
    sentences = read_whole(corpus, options)
    order, parts = shuffled_runs(len(sentences), seed), {}
    for part, share in shares.items():
        if share:
            size = max(1, round(share * len(sentences)))
            parts[part], order = order[:size], order[size:]
    if not order:
        raise PostaggerError(f"{len(sentences)} sentences are too few to split.")
    make_folder(folder)
    for part, chosen in {"train": order, **parts}.items():
        columns = filled_columns(sentences) or COLUMNS[:1]
        write_corpus(partition(sentences, chosen)[1], paths[part], format, columns)
        log.info("Wrote %d sentences to %s.", len(chosen), paths[part])
