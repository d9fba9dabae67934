"""Reading text from files and pipes."""

import codecs
import os
import re
import sys
import zipfile
import zlib
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from postagger.errors import PostaggerError, UsageError, error_at

PathLike = str | os.PathLike[str]

READ_SIZE = 1 << 18
LONGEST_LINE = 50_000_000
LINE_END = re.compile(r"\r{0,2}\n|\r")
COMPRESSIONS = (".gz", ".bz2", ".xz", ".zst")

_NOT_TEXT = (
    (rb"%PDF-", "a PDF"),
    (rb"PK\x03\x04.{26}manifest\.json", "a postagger model (pass it with -m)"),
    (rb"PK\x03\x04", "a Word or zip file, or a workbook that is not named .xlsx"),
    (rb"\xd0\xcf\x11\xe0|\{\\rtf", "an older Word or Excel file"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture"),
)
_WIDE_WITHOUT_BOM = re.compile(r"\x00?(?:[^\x00]\x00{1,3}){4}")


@dataclass(frozen=True)
class Source:
    """A file, a member of a zip, some bytes and their label, or (with none) standard input."""

    path: Path | None = None
    member: str | None = None
    data: bytes | None = None
    label: str = "--text"

    @classmethod
    def of(cls, path: PathLike) -> Source:
        return cls(None if os.fspath(path) == "-" else Path(path))

    @property
    def name(self) -> str:
        if self.path is None:
            return "standard input" if self.data is None else self.label
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @property
    def suffix(self) -> str:
        return plain_suffix(self.name)

    @contextmanager
    def open(self) -> Iterator[BufferedReader]:
        """Open as bytes, decompressed."""
        if self.data is not None:
            yield BufferedReader(BytesIO(self.data))
            return

        from xopen import xopen

        try:
            with ExitStack() as stack:
                if self.path is None:
                    # Not sys.stdin itself, whose lock a waiting thread would still hold at exit.
                    raw: BinaryIO = stack.enter_context(open(0, "rb", closefd=False))
                elif self.member is None:
                    raw = stack.enter_context(self.path.open("rb"))
                else:
                    archive = stack.enter_context(zipfile.ZipFile(self.path))
                    raw = cast(BinaryIO, stack.enter_context(archive.open(self.member)))
                yield cast(BufferedReader, xopen(raw, "rb", threads=0))
        except OSError as error:
            raise PostaggerError(f"Cannot read {self.name}: {error.strerror or error}.") from None
        except _decompression_errors() as error:
            raise PostaggerError(f"{self.name} is damaged or cut short ({error}).") from None


def _decompression_errors() -> tuple[type[Exception], ...]:
    from lzma import LZMAError

    # xopen decompresses with whichever of these it finds installed.
    names = {
        "isal.isal_zlib": "error",
        "zlib_ng.zlib_ng": "error",
        "compression.zstd": "ZstdError",
        "backports.zstd": "ZstdError",
    }
    loaded = [getattr(sys.modules[name], names[name]) for name in names if name in sys.modules]
    return (EOFError, zlib.error, zipfile.BadZipFile, LZMAError, *loaded)


def without_compression(path: PathLike) -> Path:
    """`a.conllu` for `a.conllu.gz`."""
    name = Path(path)
    return name.with_suffix("") if name.suffix.lower() in COMPRESSIONS else name


def plain_suffix(path: PathLike) -> str:
    """The lower-case suffix under any compression: `.conllu` for `a.CONLLU.gz`."""
    return without_compression(path).suffix.lower()


def read_text(source: Source, encoding: str | None = None, errors: str = "strict") -> Iterator[str]:
    """Yield decoded text in pieces, each as soon as it arrives.

    With no `encoding` the file is one that `--encoding` does not apply to, and must be Unicode.
    """
    import webencodings

    def wrong_encoding(likely: str) -> PostaggerError:
        way_out = (
            f"Name its encoding, as in --encoding {likely}." if encoding else "Save it as UTF-8."
        )
        return error_at(
            source.name, line, f"this is not {(decoder.encoding or codec).name} text. {way_out}"
        )

    name = encoding or "utf-8"
    try:
        "".encode(name)  # also refuses codecs that are not for text, such as base64
        codec = webencodings.Encoding(name, codecs.lookup(name))
    except LookupError:
        raise UsageError(f"Unknown encoding {encoding!r}. Try utf-8, cp1252 or utf-16.") from None
    decoder = webencodings.IncrementalDecoder(codec, errors=errors)
    line, at_start = 1, True
    with source.open() as stream:
        while True:
            data = stream.read1(READ_SIZE)
            if at_start:
                _refuse_binary(source, data)
            try:
                text = decoder.decode(data, final=not data)
            except UnicodeError as error:
                if isinstance(error, UnicodeDecodeError):
                    line += error.object.count(b"\n", 0, error.start)
                raise wrong_encoding("cp1252") from None
            if at_start and _WIDE_WITHOUT_BOM.match(text):
                raise wrong_encoding("utf-16-le")
            if text:
                yield text
            if not data:
                return
            line, at_start = line + text.count("\n"), False


def _refuse_binary(source: Source, head: bytes) -> None:
    for signature, what in _NOT_TEXT:
        if re.match(signature, head, re.DOTALL):
            raise PostaggerError(f"{source.name} is {what}, not text. Give a plain text file.")


def read_lines(
    source: Source, encoding: str | None = None, errors: str = "strict"
) -> Generator[str]:
    """Yield lines without their ends. Only CR and LF end a line, and a BOM may begin any."""
    rest = ""
    for text in read_text(source, encoding, errors):
        text = rest + text
        whole = text.rstrip("\r")  # its LF may come with the next piece
        *lines, rest = LINE_END.split(whole) if "\r" in whole else whole.split("\n")
        rest += text[len(whole) :]
        if len(rest) > LONGEST_LINE:
            raise PostaggerError(f"{source.name} has a line of over {LONGEST_LINE:,} characters.")
        yield from [line.lstrip("\ufeff") for line in lines] if "\ufeff" in text else lines
    if rest:
        yield rest.rstrip("\r").lstrip("\ufeff")


def files_under(folder: Path) -> list[Path]:
    """All but hidden ones, in order of name. A folder that links also lead to is read once."""
    files: list[Path] = []
    visited = set(folder.resolve().parents)  # a link upwards would take in the folder's siblings
    pending = deque([folder])
    while pending:
        current = pending.popleft()
        if (real := current.resolve()) in visited:
            continue
        visited.add(real)
        try:
            entries = sorted(path for path in current.iterdir() if not path.name.startswith("."))
        except OSError as error:
            raise PostaggerError(f"Cannot read {current}: {error.strerror}.") from None
        for path in entries:
            if path.is_file():
                files.append(path)
            elif path.is_dir():
                # Links wait until last, so that a folder goes by its real name where it can.
                (pending.append if path.is_symlink() else pending.appendleft)(path)
    return sorted(files)


class Input(NamedTuple):
    """A source, and its name relative to the folder that the user gave, if they gave one."""

    source: Source
    name: Path


def list_inputs(paths: Sequence[PathLike]) -> list[Input]:
    """The files that some paths stand for: a folder stands for all those under it."""
    inputs = []
    for path in map(Path, paths):
        if path.is_dir():
            inputs += [Input(Source(file), file.relative_to(path)) for file in files_under(path)]
        elif str(path) == "-":
            inputs.append(Input(Source(), Path("stdin")))
        elif path.exists():
            inputs.append(Input(Source(path), Path(path.name)))
        else:
            raise PostaggerError(f"There is no file {path}.")
    if not inputs:
        raise PostaggerError(f"{paths[0]} holds no files.")
    return inputs
