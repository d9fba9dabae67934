"""`corpus convert` and `corpus split`."""

import dataclasses
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from postagger.columns import COLUMNS, column_names
from postagger.corpus.formats import WRITERS, ReadOptions, output_format
from postagger.corpus.parts import partition, shuffled_runs
from postagger.corpus.reading import read_whole
from postagger.corpus.sources import files_read
from postagger.errors import PostaggerError, UsageError, does_not_apply
from postagger.io.inputs import PathLike
from postagger.io.notices import log
from postagger.io.outputs import OutputPolicy, open_output
from postagger.sentence import Sentence, batched, filled_columns


def write_corpus(
    sentences: Sequence[Sentence],
    output: PathLike | None,
    format: str,
    columns: Sequence[str],
    id_prefix: str = "",
) -> None:
    writer = WRITERS[format]
    finish = writer.finisher(id_prefix)
    with open_output(output) as stream:
        stream.write(writer.header(columns).encode())
        for _, of_one_file in groupby(sentences, attrgetter("path")):
            for batch in batched(of_one_file, 10_000):
                stream.write(finish("".join([writer.write(s, columns) for s in batch])).encode())


def convert(
    corpus: PathLike,
    output: PathLike | None,
    format: str | None,
    columns: str | Sequence[str] | None,
    options: ReadOptions,
) -> None:
    format, chosen = output_format(format, output, "conllu"), column_names(columns)
    writer = WRITERS[format]
    if writer.columns == "one" and len(chosen) > 1:
        raise does_not_apply("--columns with several names", f"{format} holds one column")
    policy = OutputPolicy([*files_read([corpus]), options.tag_map])
    policy.check_typed(output, format, writer.suffixes)
    sentences = writer.harmonise(read_whole([corpus], options))
    filled = filled_columns(sentences)
    if missing := [column for column in chosen if column not in filled]:
        raise PostaggerError(f"The corpus has no {missing[0]} tags. It has: {', '.join(filled)}.")
    if chosen and writer.columns == "all":
        # A file of this format has a place for every column, so the others are written blank.
        sentences, chosen = [_with_only(chosen, each) for each in sentences], list(COLUMNS)
    write_corpus(sentences, output, format, chosen or filled or list(COLUMNS)[:1])


def _with_only(columns: Sequence[str], sentence: Sentence) -> Sentence:
    kept = {name: tags for name, tags in sentence.columns.items() if name in columns}
    return dataclasses.replace(sentence, columns=kept)


def split_corpus(
    corpus: PathLike,
    folder: Path,
    shares: dict[str, float],
    seed: int,
    format: str | None,
    options: ReadOptions,
    *,
    overwrite: bool = False,
) -> None:
    """Write train, dev and test files. `shares` gives the size of dev and test."""
    if not (min(shares.values()) >= 0 and sum(shares.values()) < 1):
        raise UsageError(
            "--dev and --test are shares, which must leave some sentences to train on."
        )
    format = output_format(format, None, "conllu")
    writer = WRITERS[format]
    paths = {part: folder / f"{part}{writer.suffixes[0]}" for part in ("train", *shares)}
    policy = OutputPolicy([*files_read([corpus]), options.tag_map], overwrite=overwrite)
    policy.check_chosen(paths.values(), ", or name another folder with -o")

    sentences = writer.harmonise(read_whole([corpus], options))
    order, parts = shuffled_runs(len(sentences), seed), {}
    for part, share in shares.items():
        if share:
            size = max(1, round(share * len(sentences)))
            parts[part], order = order[:size], order[size:]
    if not order:
        raise PostaggerError(f"{len(sentences)} sentences are too few to split.")
    columns = filled_columns(sentences) or list(COLUMNS)[:1]
    for part, chosen in {"train": order, **parts}.items():
        write_corpus(partition(sentences, chosen)[1], paths[part], format, columns, f"{part}-")
        log.info("Wrote %d sentences to %s.", len(chosen), paths[part])
    for part in shares.keys() - parts.keys():
        # An earlier split's part would hold sentences that are now in this one's train file.
        paths[part].unlink(missing_ok=True)
