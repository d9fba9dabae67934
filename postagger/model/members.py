"""A model's members as bytes, and the arrays, JSON and word lists that they hold."""

import io
import math
from collections.abc import Iterable
from typing import Any

import msgspec
import numpy as np

Members = dict[str, bytes]
MANIFEST = "manifest.json"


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


def pack_words(name: str, words: Iterable[str]) -> Members:
    return {f"{name}.txt": "".join(f"{word}\n" for word in words).encode()}


def unpack_array(members: Members, name: str) -> np.ndarray:
    """A read-only view of a `.npy` member. Unlike `np.load`, this copies nothing."""
    data = members[f"{name}.npy"]
    stream = io.BytesIO(data)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    return np.frombuffer(data, dtype, math.prod(shape), stream.tell()).reshape(shape)
