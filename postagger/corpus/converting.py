"""`corpus convert` and `corpus split`."""

import dataclasses
import io
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from postagger.columns import COLUMNS, column_names
from postagger.corpus.formats import WRITERS, ReadOptions, output_format, read_file
from postagger.corpus.formats.parts import parts_of
from postagger.corpus.formats.sinks import Part, Target
from postagger.corpus.parts import shuffled_runs
from postagger.corpus.reading import read_whole
from postagger.corpus.sources import files_read
from postagger.errors import PostaggerError, UsageError, does_not_apply, error_at, quoted
from postagger.io.inputs import PathLike, Source
from postagger.io.notices import log, silenced
from postagger.io.outputs import OutputPolicy, open_output
from postagger.sentence import Heading, Sentence, filled_columns


def write_corpus(
    sentences: Sequence[Sentence],
    output: PathLike | None,
    format: str,
    columns: Sequence[str],
    id_prefix: str = "",
) -> None:
    _save(_rendered(sentences, format, columns, id_prefix), output)


def _save(data: bytes, output: PathLike | None) -> None:
    with open_output(output) as stream:
        stream.write(data)


def _rendered(
    sentences: Sequence[Sentence], format: str, columns: Sequence[str], id_prefix: str
) -> bytes:
    """The file's bytes, or an error if they would not read back as these words and tags."""
    writer, stream = WRITERS[format], io.BytesIO()
    with writer.sink(stream, Target(columns, id_prefix, is_corpus=True)) as sink:
        parts = []
        for path, own in groupby(sentences, attrgetter("path")):
            parts.append(Part([], Heading(Path(path or "corpus").name, is_file=True)))
            parts += parts_of(own, lambda each: writer.write(each, columns), len(sentences))
        sink.add(parts)
    data = stream.getvalue()
    if format != "conllu" or not all(each.rows for each in sentences):  # or its lines are kept
        _check_reads_back(
            sentences, data, format, columns[:1] if writer.columns == "one" else columns
        )
    return data


def _check_reads_back(
    sentences: Sequence[Sentence], data: bytes, format: str, columns: Sequence[str]
) -> None:
    def content(sentence: Sentence, names: Iterable[str]) -> list[list[str]]:
        """A lone column is known by its tags, and not by a name."""
        names = columns if len(columns) > 1 else filled_columns([sentence], names)
        return [sentence.forms, *map(sentence.tags_or_blanks, names)]

    source = Source(data=data, label=f"output{WRITERS[format].suffixes[0]}")
    read = read_file(source, ReadOptions())
    for sentence in sentences:
        try:
            with silenced():
                again = next(read, None)
        except PostaggerError:
            again = None
        if again is None or content(sentence, columns) != content(again, COLUMNS):
            others = [name for name in ("conllu", "csv") if name != format]
            raise error_at(
                sentence.path or "The corpus",
                (sentence.lines or [1])[0],
                f"{quoted(' '.join(sentence.forms))} would not read back the same from {format}, "
                f"so nothing was written. Use -f {others[0]}.",
            )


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
    parts = {"train": order, **parts}
    rendered = {
        part: _rendered(_with_documents(sentences, chosen), format, columns, f"{part}-")
        for part, chosen in parts.items()
    }
    for part, data in rendered.items():
        _save(data, paths[part])
        log.info("Wrote %d sentences to %s.", len(parts[part]), paths[part])
    for part in shares.keys() - parts.keys():
        # An earlier split's part would hold sentences that are now in this one's train file.
        paths[part].unlink(missing_ok=True)


def _with_documents(sentences: Sequence[Sentence], chosen: Iterable[int]) -> list[Sentence]:
    """The chosen ones in order. Each document's heading moves to its first that is chosen."""
    wanted, kept, heading = set(chosen), [], None
    for number, sentence in enumerate(sentences):
        heading = sentence.new_document or heading
        if number in wanted:
            kept.append(dataclasses.replace(sentence, new_document=heading))
            heading = None
    return kept
