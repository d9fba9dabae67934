"""Tagging whole inputs into outputs, a block at a time and on all cores."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, groupby
from operator import itemgetter
from pathlib import Path

from postagger.corpus.writing import SUFFIXES, finished
from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import PathLike, Source, files_under, plain_suffix
from postagger.io.notices import log
from postagger.io.outputs import make_folder, open_output
from postagger.io.workers import map_in_order
from postagger.pipeline.rendering import Renderer
from postagger.pipeline.tasks import Job


def list_inputs(paths: Sequence[PathLike]) -> list[tuple[Source, Path]]:
    """Each input file, with its name under an output folder. A folder stands for its files."""
    inputs = []
    for path in map(Path, paths):
        if path.is_dir():
            inputs += [(Source(file), file.relative_to(path)) for file in files_under(path)]
        elif path.exists() or str(path) == "-":
            inputs.append((Source.of(path), Path("stdin" if str(path) == "-" else path.name)))
        else:
            raise PostaggerError(f"There is no file {path}. To tag these words, use --text.")
    if not inputs:
        raise PostaggerError(f"{paths[0]} holds no files.")
    return inputs


def name_outputs(inputs: Sequence[tuple[Source, Path]], folder: Path, format: str) -> list[Path]:
    """An output for each input, none of which is an input or another's output."""
    taken = {source.path.resolve(): "an input" for source, _ in inputs if source.path}
    outputs = []
    for source, name in inputs:
        if name.suffix.lower() != plain_suffix(name):
            name = name.with_suffix("")
        outputs.append(output := folder / name.with_suffix(SUFFIXES[format]))
        if other := taken.get(output.resolve()):
            raise PostaggerError(
                f"The output for {source.name} would be {output}, which is {other} too. "
                "Choose another folder, or rename the file."
            )
        taken[output.resolve()] = f"the output for {source.name}"
    for parent in {output.parent for output in outputs}:
        make_folder(parent)
    return outputs


def tag_streams(
    streams: Iterable[tuple[PathLike | None, Iterable[Job]]],
    renderer: Renderer,
    workers: int | None,
    *,
    skip_bad: bool = False,
) -> None:
    """Write each stream of jobs to its output. Neighbours with one output share it.

    With `skip_bad`, bad input costs only its own output, and the error comes at the end.
    """

    def jobs() -> Iterator[tuple[PathLike | None, Job | PostaggerError]]:
        for output, stream in streams:
            yield output, []  # so that an empty input still gets its output file
            try:
                yield from ((output, job) for job in stream)
            except PostaggerError as error:
                yield output, error

    results, skipped = map_in_order(partial(_render, renderer), jobs(), workers), 0
    for output, texts in groupby(results, itemgetter(0)):
        numbers, text = count(1), None
        try:
            with open_output(output) as stream:
                for _, text in texts:
                    if isinstance(text, PostaggerError):
                        raise text
                    stream.write(finished(text, renderer.format, numbers))
                    if output is None:
                        stream.flush()
        except PostaggerError as error:
            if not skip_bad or error is not text or isinstance(error, UsageError):
                raise
            log.error("Error: %s", error)
            skipped += 1
    if skipped:
        raise PostaggerError(f"{skipped:,} of the files could not be tagged. The rest were.")


def _render(
    renderer: Renderer, item: tuple[PathLike | None, Job | PostaggerError]
) -> tuple[PathLike | None, str | PostaggerError]:
    """An error is a result, so that it reaches the writer in order and with its output."""
    output, job = item
    try:
        return output, job if isinstance(job, PostaggerError) else renderer(job)
    except PostaggerError as error:
        return output, error
