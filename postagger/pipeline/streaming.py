"""Tagging whole inputs into outputs, a task at a time and on all cores."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from postagger.corpus.formats import WRITERS
from postagger.corpus.formats.sinks import Part, Target
from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import PathLike
from postagger.io.notices import log
from postagger.io.outputs import is_stream, open_output
from postagger.io.workers import map_in_order
from postagger.pipeline.rendering import Renderer
from postagger.pipeline.tasks import Task
from postagger.sentence import Heading


class Destination(NamedTuple):
    path: PathLike | None
    target: Target


class Stream(NamedTuple):
    name: str
    tasks: Iterable[Task]
    destination: Destination


# Bad input travels as a value, so that it reaches the writer in order and with its destination.
class _Work(NamedTuple):
    destination: Destination
    task: Task | Heading | PostaggerError


class _Done(NamedTuple):
    destination: Destination
    parts: list[Part] | PostaggerError


def tag_streams(
    streams: Sequence[Stream], renderer: Renderer, workers: int | None, *, skip_bad: bool = False
) -> None:
    """Write each stream to its destination. Neighbours with one destination share it.

    With `skip_bad`, bad input costs only its own output, and the error comes at the end.
    """
    if renderer.is_verbose:
        results = (done for work in _all_work(streams) for done in _in_pieces(renderer, work))
    else:
        results = map_in_order(partial(_whole, renderer), _all_work(streams), workers)
    skipped = 0
    with closing(results):
        for destination, own in groupby(results, attrgetter("destination")):
            if error := _write(own, destination, renderer.format):
                if not skip_bad or isinstance(error, UsageError):
                    raise error
                log.error("Error: %s", error)
                skipped += 1
    if skipped:
        raise PostaggerError(f"{skipped:,} of the files could not be tagged. The rest were.")


def _all_work(streams: Iterable[Stream]) -> Iterator[_Work]:
    for name, tasks, destination in streams:
        yield _Work(destination, Heading(name, is_file=True))  # an empty input gets its output too
        try:
            yield from (_Work(destination, task) for task in tasks)
        except PostaggerError as error:
            yield _Work(destination, error)


def _whole(renderer: Renderer, work: _Work) -> _Done:
    try:
        return _Done(work.destination, list(_parts(renderer, work)))
    except PostaggerError as error:
        return _Done(work.destination, error)


def _in_pieces(renderer: Renderer, work: _Work) -> Iterator[_Done]:
    try:
        yield from (_Done(work.destination, [part]) for part in _parts(renderer, work))
    except PostaggerError as error:
        yield _Done(work.destination, error)


def _parts(renderer: Renderer, work: _Work) -> Iterable[Part]:
    if isinstance(work.task, PostaggerError):
        raise work.task
    return [Part([], work.task)] if isinstance(work.task, Heading) else renderer.parts(work.task)


def _write(
    results: Iterable[_Done], destination: Destination, format: str
) -> PostaggerError | None:
    """Returns the input's error, if it has one. The output is then left as it was."""
    path, target = destination
    bad_input, answer_at_once = None, is_stream(path)
    try:
        with open_output(path) as stream, WRITERS[format].sink(stream, target) as sink:
            for _, parts in results:
                if isinstance(parts, PostaggerError):
                    raise (bad_input := parts)
                sink.add(parts)
                if answer_at_once:
                    stream.flush()
    except PostaggerError as error:
        if error is not bad_input:
            raise
    return bad_input
