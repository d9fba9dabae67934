"""A segmenter inside a model file: its arrays as members, and all else in one JSON member."""

import dataclasses
from typing import Any

import numpy as np

from postagger.model.file import ModelFile
from postagger.model.members import Members, pack
from postagger.text.segmenter.segmenter import Segmenter


def pack_segmenter(segmenter: Segmenter) -> Members:
    arrays: dict[str, np.ndarray] = {}

    def describe(part: Any, name: str) -> Any:
        if isinstance(part, np.ndarray):
            arrays[name] = part
            return None
        if not dataclasses.is_dataclass(part):
            return part
        names = [field.name for field in dataclasses.fields(part)]
        return {each: describe(getattr(part, each), f"{name}.{each}") for each in names}

    return pack(segmenter=describe(segmenter, "segmenter")) | pack(**arrays)


def unpack_segmenter(model: ModelFile) -> Segmenter:
    def build(kind: Any, described: Any, name: str) -> Any:
        if kind is np.ndarray:
            return model.array(name)
        if not (isinstance(kind, type) and dataclasses.is_dataclass(kind)):
            return described
        fields = dataclasses.fields(kind)
        return kind(
            **{f.name: build(f.type, described[f.name], f"{name}.{f.name}") for f in fields}
        )

    segmenter: Segmenter = build(Segmenter, model.json("segmenter"), "segmenter")
    return segmenter
