"""Writing files that are whole or untouched."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from postagger.errors import PostaggerError
from postagger.io.inputs import PathLike


def make_folder(folder: Path) -> None:
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def check_output(path: PathLike, inputs: Iterable[PathLike | None] = ()) -> None:
    """Refuse, before any work, an output that is also an input or cannot be written."""
    target = Path(path)
    if os.fspath(path) == "-":
        return
    if target.is_dir():
        raise PostaggerError(f"Cannot write {target}: it is a folder. Name a file.")
    if target.is_file():
        for source in inputs:
            if source is not None and os.path.exists(source) and target.samefile(source):
                raise PostaggerError(f"{target} is an input too. Name another file for output.")
        if not os.access(target, os.W_OK):
            raise PostaggerError(f"Cannot write {target}: it is read-only.")
    if not _is_device(target):
        with _writing(target):
            draft = _draft_beside(target)
            draft.touch()
            draft.unlink()


@contextmanager
def replace_file(path: PathLike) -> Iterator[BinaryIO]:
    """Write beside the target and rename at the end, so that a failure leaves it as it was."""
    target = Path(path)
    with _writing(target):
        if _is_device(target):
            with target.open("wb") as stream:
                yield stream
            return
        draft = _draft_beside(target)
        try:
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target.resolve())
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def open_output(path: PathLike | None) -> Iterator[BinaryIO]:
    """A file, compressed if its name says so, or standard output."""
    if path is None or os.fspath(path) == "-":
        yield sys.stdout.buffer
        return
    with replace_file(path) as stream:
        if (suffix := Path(path).suffix.lower()[1:]) in ("gz", "bz2", "xz"):
            from xopen import xopen

            with xopen(stream, "wb", format=suffix, threads=0) as packed:
                yield packed
        else:
            yield stream


def _is_device(path: Path) -> bool:
    """True of /dev/null and named pipes, which a rename would destroy."""
    return path.exists() and not path.is_file()


def _draft_beside(target: Path) -> Path:
    return target.resolve().with_name(f".{target.name[:50]}.{os.urandom(4).hex()}.tmp")


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PostaggerError(f"Cannot write {target}: {error.strerror or error}.") from None
