"""The `*.tagger` file: a zip of a JSON manifest with ONNX graphs, arrays and word lists."""

import io
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

import msgspec
import numpy as np

from postagger.columns import COLUMNS
from postagger.errors import PostaggerError
from postagger.io.inputs import PathLike
from postagger.io.outputs import replace_file
from postagger.model.catalogue import BUNDLED, HOW_TO_TRAIN, looks_like_model, model_path
from postagger.model.members import MANIFEST, Members, unpack_array
from postagger.model.migration import migrate
from postagger.model.schema import FORMAT, Manifest
from postagger.model.training_words import TrainingWords

# What a model file may be named. The first is the suffix that we give.
SUFFIXES = (".tagger", ".zip")
LARGEST_MODEL = 2 << 30
_CHECKSUMS = "checksums.json"
_LARGEST_JSON = 64 << 20


@dataclass
class ModelFile:
    manifest: Manifest
    members: Members
    name: str = "the model"

    def structure[Structure: msgspec.Struct](self, schema: type[Structure]) -> Structure:
        return msgspec.convert(self.manifest.structure, schema)

    def array(self, name: str) -> np.ndarray:
        return unpack_array(self.members, name)

    def training_words(self) -> TrainingWords:
        with self.reading():
            return TrainingWords.unpack(self.members, self.manifest.columns)

    def reading(self) -> AbstractContextManager[None]:
        return _as_damage(self.name)

    def json(self, name: str) -> Any:
        return msgspec.json.decode(self.members[f"{name}.json"])

    def words(self, name: str) -> list[str]:
        return self.members[f"{name}.txt"].decode().split("\n")[:-1]

    def save(self, path: PathLike, *, compact: bool = False) -> None:
        """A compact file is smaller by up to a third, and opens a little more slowly."""
        with replace_file(path) as stream:
            self._write(stream, compact)

    def size(self) -> int:
        """The bytes that its file takes."""
        self._write(stream := io.BytesIO())
        return stream.tell()

    def _write(self, stream: BinaryIO, compact: bool = False) -> None:
        members = {MANIFEST: msgspec.json.format(msgspec.json.encode(self.manifest))}
        members |= self.members
        checksums = {name: zlib.crc32(data) for name, data in members.items()}
        members[_CHECKSUMS] = msgspec.json.encode(checksums)
        with zipfile.ZipFile(stream, "w") as archive:
            for name, data in members.items():
                # Inflating slows every start, so it is kept for members that repay it well.
                sample = data[len(data) // 2 :][:65536]
                most = 0.7 if len(data) > 2 << 20 else 0.3 if len(data) > 20_000 else 0
                shrinks = len(zlib.compress(sample)) < (0.95 if compact else most) * len(sample)
                method = zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(name), data, method)


def open_model(model: PathLike) -> ModelFile:
    path, name = model_path(model), os.fspath(model)
    if not path.is_file():
        raise PostaggerError(
            f"There is no model file {name}. Give a .tagger file, or one of the bundled models: "
            f"{', '.join(BUNDLED)}. For another language, {HOW_TO_TRAIN}."
        )
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, name)
    except OSError as error:
        if error.errno == 13:
            raise PostaggerError(f"Cannot read {name}: {error.strerror}.") from None
        raise damaged(name) from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
        KeyError,
        TypeError,
    ):
        if not looks_like_model(path):
            raise PostaggerError(
                f"{name} is not a postagger model. `postagger train` makes one."
            ) from None
        if not zipfile.is_zipfile(path):
            raise PostaggerError(f"{name} is cut short. Copy or download it again.") from None
        raise damaged(name) from None


def damaged(name: str) -> PostaggerError:
    return PostaggerError(f"{name} is damaged or was altered. Copy it again, or train it again.")


@contextmanager
def _as_damage(name: str) -> Iterator[None]:
    """Members that match their checksums may still not fit together, and fail in any way."""
    try:
        yield
    except PostaggerError, ImportError, MemoryError:
        raise
    except Exception as error:
        raise damaged(name) from error


class _Version(msgspec.Struct):
    format: int


def _read(archive: zipfile.ZipFile, name: str) -> ModelFile:
    entries = archive.infolist()
    too_large = sum(entry.file_size for entry in entries) > LARGEST_MODEL or any(
        entry.file_size > _LARGEST_JSON for entry in entries if entry.filename.endswith(".json")
    )
    if too_large:
        raise PostaggerError(
            f"{name} unpacks to more than a model may: {LARGEST_MODEL >> 30} GB in all, "
            f"and {_LARGEST_JSON >> 20} MB for a JSON member."
        )
    if any(e.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for e in entries):
        raise ValueError("unknown compression")

    def read(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as stream:
            return stream.read(entry.file_size)  # never inflates past the size that was checked

    version = msgspec.json.decode(read(archive.getinfo(MANIFEST)), type=_Version).format
    if version > FORMAT:
        raise PostaggerError(
            f"{name} is in model format {version}, which is newer than this postagger "
            f"reads ({FORMAT}). Upgrade postagger."
        )
    members = {entry.filename: read(entry) for entry in entries}
    # zipfile has held each member to its entry's CRC, which a zip tool would update after an edit.
    checksums = {entry.filename: entry.CRC for entry in entries if entry.filename != _CHECKSUMS}
    if msgspec.json.decode(members.pop(_CHECKSUMS, b"null")) != checksums:
        raise damaged(name)
    with _as_damage(name):
        migrate(fields := msgspec.json.decode(members.pop(MANIFEST)), members)
    manifest = msgspec.convert(fields, Manifest)
    if unknown := set(manifest.columns) - COLUMNS.keys():
        raise PostaggerError(
            f"{name} has a column, {min(unknown)!r}, that this postagger lacks. Upgrade postagger."
        )
    return ModelFile(manifest, members, name)
