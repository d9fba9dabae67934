"""The one policy for every output: what may be written where, and how it is written.

- Nothing that a command reads is ever its output.
- A name that the user typed is replaced. One that we chose is refused if it exists, unless the
  user asks to overwrite.
- A name never promises a format that the file does not have.
- A file is whole or untouched, and its draft is never more readable than it is.

`OutputPolicy` checks the first three before any work, and `replace_file` sees to the last.
"""

import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import COMPRESSIONS, PathLike, plain_suffix

# Suffixes that tell other programs what a file holds. One that is not here promises nothing.
_PROMISES = frozenset(
    """
    .txt .conll .conllx .conllu .conllup .mrg .vrt .tsv .csv .json .jsonl .ndjson .xml .yaml .yml
    .html .htm .md .tex .rtf .pdf .doc .docx .odt .xls .xlsx .ods .parquet .arrow .feather .sqlite
    .png .jpg .jpeg .gif .webp .tif .tiff .svg .eps .zip .tar .tgz .7z .rar .lz4 .lzma .br
    .tagger .vec .npy .npz .pkl .pickle .pt .pth .onnx .safetensors .h5 .kv .spacy
    """.split()  # noqa: SIM905 (a list would take a page)
)
_STANDARD_INPUT, _STANDARD_OUTPUT = 0, 1
_OWNER_ONLY = 0o600


class OutputPolicy:
    """Checks a command's outputs before it does any work.

    `reads` is everything that the command reads, with `-` for standard input.
    """

    def __init__(self, reads: Iterable[PathLike | None], *, overwrite: bool = False) -> None:
        self._overwrite = overwrite
        self._read = {
            _identity(_STANDARD_INPUT if os.fspath(path) == "-" else path)
            for path in reads
            if path is not None
        } - {None}

    def check_typed(
        self, path: PathLike | None, what: str, suffixes: Collection[str], *, packs: bool = True
    ) -> None:
        """For a name that the user typed, or None for standard output.

        `what` is written there. It may bear `suffixes`, and a compression's too if it `packs`.
        """
        if path is not None:
            suffix = plain_suffix(path) if packs else Path(path).suffix.lower()
            if suffix not in suffixes and (suffix in _PROMISES or suffix in COMPRESSIONS):
                raise UsageError(
                    f"{path} is named as a {suffix} file, but would hold {what}. "
                    f"End its name in {next(iter(suffixes))}."
                )
        if (descriptor := _descriptor(path)) is None:
            assert path is not None
            self._check_replaceable(Path(path))
            _try_writing(Path(path))
        elif _identity(descriptor) in self._read:
            raise PostaggerError("The output is redirected to an input. Send it to another file.")

    def check_chosen(self, paths: Iterable[Path], way_out: str = "") -> None:
        """For names that the user did not type. Their folders are made, once all have passed."""
        targets = list(paths)
        for target in targets:
            self._check_replaceable(target)
        if not self._overwrite and (taken := list(filter(os.path.lexists, targets))):
            others = f", as do {len(taken) - 1:,} more of the outputs" if len(taken) > 1 else ""
            raise PostaggerError(
                f"{taken[0]} exists{others}. Add --overwrite to replace what is there{way_out}."
            )
        for folder, target in {target.parent: target for target in targets}.items():
            make_folder(folder)
            _try_writing(target)

    def _check_replaceable(self, target: Path) -> None:
        if _identity(target) in self._read:
            raise PostaggerError(f"{target} is an input too. Name another place for the output.")
        if os.path.isdir(target):
            raise PostaggerError(f"Cannot write {target}: it is a folder. Name a file.")
        if os.path.exists(target) and not os.access(target, os.W_OK):
            raise PostaggerError(f"Cannot write {target}: it is read-only.")


def is_stream(path: PathLike | None) -> bool:
    """True of standard output, pipes and devices, which are written to and never replaced."""
    if path is None or _descriptor(path) is not None:
        return True
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def make_folder(folder: Path) -> None:
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def open_output(path: PathLike | None) -> Iterator[BinaryIO]:
    """A file, compressed if its name says so, or with no name standard output."""
    with replace_file(path or "-") as stream:
        if (suffix := Path(path or "").suffix.lower()) in COMPRESSIONS:
            from xopen import xopen

            with xopen(stream, "wb", format=suffix[1:], threads=0) as packed:
                yield packed
        else:
            yield stream


@contextmanager
def replace_file(path: PathLike, *, private: bool = False) -> Iterator[BinaryIO]:
    """Write beside the target and rename at the end, so that a failure leaves it as it was.

    A `private` file is for its owner alone. Any other keeps the permissions of the one it replaces.
    """
    target, descriptor = Path(path), _descriptor(path)
    if descriptor == _STANDARD_OUTPUT:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with _writing(target):
        if is_stream(path):
            # To open /dev/fd/3 by its name would empty the file that the shell opened with >>.
            with open(target if descriptor is None else os.dup(descriptor), "wb") as stream:
                yield stream
            return
        draft = _draft_beside(target)
        try:
            with _create(draft, private=private or target.exists()) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists() and not private:
                _copy_permissions(target, draft)
            draft.replace(os.path.realpath(target))
        finally:
            draft.unlink(missing_ok=True)


def _create(draft: Path, *, private: bool) -> BinaryIO:
    mode = _OWNER_ONLY if private else 0o666  # less the umask, as for any new file
    return open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))


def _copy_permissions(target: Path, draft: Path) -> None:
    old = target.stat()
    mode = stat.S_IMODE(old.st_mode)
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    if draft.stat().st_gid != old.st_gid:
        mode &= ~stat.S_IRWXG  # those rights were another group's
    draft.chmod(mode)


def _try_writing(target: Path) -> None:
    if not is_stream(target):
        with _writing(target):
            draft = _draft_beside(target)
            _create(draft, private=True).close()
            draft.unlink()


def _draft_beside(target: Path) -> Path:
    real = Path(os.path.realpath(target))
    return real.with_name(f".{real.name[:50]}.{os.urandom(4).hex()}.tmp")


def _identity(file: PathLike | int) -> tuple[int, int] | None:
    """What is the same for every name of one regular file. None for anything else."""
    try:
        found = os.stat(file)
    except OSError, ValueError:
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def _descriptor(path: PathLike | None) -> int | None:
    """The open file that a name such as `-`, `/dev/stdout` or `/dev/fd/3` stands for."""
    if path is None or os.fspath(path) == "-":
        return _STANDARD_OUTPUT
    link, followed = Path(path), set()
    while link not in followed:
        if link.name.isdecimal() and os.path.realpath(link.parent) == os.path.realpath("/dev/fd"):
            return int(link.name)
        followed.add(link)
        if os.path.islink(link):
            link = Path(os.path.normpath(Path(os.path.realpath(link.parent), link.readlink())))
    return None


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PostaggerError(f"Cannot write {target}: {error.strerror or error}.") from None
