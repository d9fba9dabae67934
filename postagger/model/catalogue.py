"""The bundled models, which go by a name in place of a path."""

import os
from collections.abc import Iterable
from pathlib import Path

from postagger.errors import expected
from postagger.io.inputs import PathLike

DEFAULT_MODEL = "en"
BUNDLED = {"en": Path(__file__).with_name("en.tagger")}


def model_path(model: PathLike) -> Path:
    if not isinstance(model, str | os.PathLike):
        raise expected("the path of a .tagger file, or en", model)
    return BUNDLED.get(os.fspath(model)) or Path(model)


def model_files(given: Iterable[object]) -> list[Path]:
    """The files behind those of these that are names or paths. The rest are loaded already."""
    return [model_path(each) for each in given if isinstance(each, str | os.PathLike)]
