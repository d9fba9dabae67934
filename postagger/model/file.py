"""The `*.tagger` file: a zip of a JSON manifest with ONNX graphs, arrays and word lists."""

from __future__ import annotations

import io
import math
import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import numpy as np

from postagger.errors import PostaggerError
from postagger.io.inputs import PathLike
from postagger.io.outputs import replace_file

FORMAT = 1
BUNDLED = {"en": Path(__file__).with_name("en.tagger")}
LARGEST_MODEL = 2 << 30
_MANIFEST, _CHECKSUMS = "manifest.json", "checksums.json"
_LARGEST_JSON = 64 << 20

Members = dict[str, bytes]


class Manifest(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    kind: str
    scorer: str
    tags: dict[str, list[str]]
    # What the scorer needs to know of its members: sizes, feature templates and the like.
    structure: dict[str, Any] = {}
    temperatures: dict[str, float] = {}
    penn_quotes: bool = False
    # For each UPOS tag, the numbers of the FEATS that training saw with it.
    feats_of_upos: list[list[int]] = []
    settings: dict[str, Any] = {}
    data: dict[str, Any] = {}
    dev: dict[str, float] = {}
    history: list[dict[str, Any]] = []
    licence: str = ""
    version: str = ""


@dataclass
class ModelFile:
    manifest: Manifest
    members: Members
    name: str = "the model"

    def array(self, name: str) -> np.ndarray:
        """A read-only view of a `.npy` member. Unlike `np.load`, this copies nothing."""
        data = self.members[f"{name}.npy"]
        stream = io.BytesIO(data)
        np.lib.format.read_magic(stream)
        shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
        return np.frombuffer(data, dtype, math.prod(shape), stream.tell()).reshape(shape)

    def json(self, name: str) -> Any:
        return msgspec.json.decode(self.members[f"{name}.json"])

    def words(self, name: str) -> list[str]:
        return self.members[f"{name}.txt"].decode().split("\n")[:-1]

    def save(self, path: PathLike) -> None:
        with replace_file(path) as stream:
            self._write(stream)

    def size(self) -> int:
        """The bytes that its file takes."""
        self._write(stream := io.BytesIO())
        return stream.tell()

    def _write(self, stream: BinaryIO) -> None:
        members = {_MANIFEST: msgspec.json.format(msgspec.json.encode(self.manifest))}
        members |= self.members
        checksums = {name: zlib.crc32(data) for name, data in members.items()}
        members[_CHECKSUMS] = msgspec.json.encode(checksums)
        with zipfile.ZipFile(stream, "w") as archive:
            for name, data in members.items():
                # Inflating slows every start, so it is kept for large members that shrink.
                sample = data[len(data) // 2 :][:65536]
                shrinks = len(data) > 2 << 20 and len(zlib.compress(sample)) < 0.7 * len(sample)
                method = zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED
                archive.writestr(zipfile.ZipInfo(name), data, method)


def pack(**values: Any) -> Members:
    """Arrays become `.npy` members, and anything else `.json`."""
    members = {}
    for name, value in values.items():
        if isinstance(value, np.ndarray):
            stream = io.BytesIO()
            np.save(stream, np.ascontiguousarray(value), allow_pickle=False)
            members[f"{name}.npy"] = stream.getvalue()
        else:
            members[f"{name}.json"] = msgspec.json.encode(value)
    return members


def pack_words(name: str, words: list[str]) -> Members:
    return {f"{name}.txt": "".join(f"{word}\n" for word in words).encode()}


def model_path(model: PathLike) -> Path:
    return BUNDLED.get(os.fspath(model)) or Path(model)


def looks_like_model(path: PathLike) -> bool:
    """True of a damaged model too: its first member is the manifest."""
    try:
        with open(path, "rb") as stream:
            head = stream.read(30 + len(_MANIFEST))
    except OSError:
        return False
    return head.startswith(b"PK") and head.endswith(_MANIFEST.encode())


def open_model(model: PathLike) -> ModelFile:
    name, path = os.fspath(model), model_path(model)
    if not path.is_file():
        raise PostaggerError(
            f"There is no model file {name}. Give a .tagger file, or en for the bundled model."
        )
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, name)
    except OSError as error:
        if error.errno == 13:
            raise PostaggerError(f"Cannot read {name}: {error.strerror}.") from None
        raise damaged(name) from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError):
        if not looks_like_model(path):
            raise PostaggerError(
                f"{name} is not a postagger model. `postagger train` makes one."
            ) from None
        if not zipfile.is_zipfile(path):
            raise PostaggerError(f"{name} is cut short. Copy or download it again.") from None
        raise damaged(name) from None


def damaged(name: str) -> PostaggerError:
    return PostaggerError(f"{name} is damaged or was altered. Copy it again, or train it again.")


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

    version = msgspec.json.decode(read(archive.getinfo(_MANIFEST)), type=_Version).format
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
    return ModelFile(msgspec.json.decode(members.pop(_MANIFEST), type=Manifest), members, name)
