"""Stopping before the default model gives English tags to input in another language."""

import os
import select
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import msgspec

from postagger.errors import PostaggerError
from postagger.io.inputs import Source
from postagger.io.notices import silenced
from postagger.io.outputs import is_stream
from postagger.model.catalogue import BUNDLED, COMMON_WORDS, HOW_TO_TRAIN
from postagger.pipeline.tasks import Documents, Marked, Task, Unparsed, parsed
from postagger.text.language import LanguageJudge
from postagger.text.layouts import Block

_MOST_INPUTS, _MOST_TASKS = 8, 4
_STRETCHES, _STRETCH = 20, 400  # for each task, and in characters


class Lookahead:
    """An input's tasks, some of which may be read before their turn. An error keeps its place."""

    def __init__(self, tasks: Iterable[Task], source: Source) -> None:
        self._source = source
        self._rest = iter(tasks)
        self._held: list[Task] = []
        self._error: PostaggerError | None = None

    @property
    def may_wait(self) -> bool:
        """Whether to read on may be to wait for a writer, who may be waiting for an answer."""
        if self._source.data is not None:
            return False
        return _has_live_writer(0) if self._source.path is None else is_stream(self._source.path)

    def peek(self) -> Task | None:
        """The first task that has not been peeked at."""
        try:
            self._held.append(next(self._rest))
        except StopIteration:
            return None
        except PostaggerError as error:
            self._error = error
            return None
        return self._held[-1]

    def __iter__(self) -> Iterator[Task]:
        while self._held:
            yield self._held.pop(0)
        if self._error is not None:
            raise self._error
        yield from self._rest


class _Sample:
    """Stretches from all over some tasks: a passage for each document, and one for all else."""

    def __init__(self) -> None:
        self._documents: list[str] = []
        self._stretches: list[str] = []

    @property
    def passages(self) -> list[str]:
        return list(filter(str.strip, [*self._documents, " ".join(self._stretches)]))

    def add(self, task: Task | None) -> None:
        match task:
            case Block(text) | Marked(Block(text)):
                starts = _spread(range(0, len(text), _STRETCH), _STRETCHES)
                self._stretches += (text[start : start + _STRETCH] for start in starts)
            case Documents(documents):
                self._documents += (each.text[:_STRETCH] for each in _spread(documents, _STRETCHES))
            case Unparsed(format, _, origin):
                with silenced(), suppress(PostaggerError):  # the worker that parses it will say
                    for part in parsed(format, task.lines(), (), origin):
                        self.add(part)
            case list():
                sentences = _spread(task, 4 * _STRETCHES)
                self._stretches += (" ".join(each.forms)[:_STRETCH] for each in sentences)


def _has_live_writer(descriptor: int) -> bool:
    if not hasattr(select, "poll"):  # on Windows
        return not os.path.isfile(descriptor)
    (poll := select.poll()).register(descriptor, select.POLLHUP)
    return not (os.path.isfile(descriptor) or poll.poll(0))


def refuse_foreign(inputs: Sequence[Lookahead]) -> None:
    """Go by the starts of several inputs. Each is read a little further while it has no English."""
    listed = msgspec.json.decode(COMMON_WORDS.read_bytes(), type=dict[str, str])
    judge = LanguageJudge({code: words.split() for code, words in listed.items()})
    sampled = _spread([each for each in inputs if not each.may_wait], _MOST_INPUTS) or inputs[:1]
    samples = [_Sample() for _ in sampled]
    for each, sample in zip(sampled, samples, strict=True):
        for _ in range(_MOST_TASKS):
            sample.add(each.peek())
            if (is_english := judge.is_english(" ".join(sample.passages))) or each.may_wait:
                break
        if is_english and len(sampled) == 1:
            return
    if (foreign := judge.foreign([each.passages for each in samples])) is None:
        return
    if (code := foreign.language) in BUNDLED:
        problem = f"The input seems to be in {BUNDLED[code].name}. Add -m {code} to tag it"
    else:
        problem = (
            "The input does not seem to be in English. Name its model with -m: "
            f"`postagger models` lists the bundled ones. For another language, {HOW_TO_TRAIN}"
        )
    raise PostaggerError(f"{problem}. To tag it as English, add -m en.")


def _spread[Item](items: Sequence[Item], most: int) -> Sequence[Item]:
    return items[:: max(1, -(-len(items) // most))]
