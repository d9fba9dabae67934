"""The bundled models, which go by a name in place of a path."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import msgspec

from postagger.errors import expected
from postagger.io.inputs import PathLike
from postagger.model.members import MANIFEST

DEFAULT_MODEL = "en"
FOLDER = Path(__file__).with_name("bundled")
SCORES, COMMON_WORDS = FOLDER / "scores.json", FOLDER / "common_words.json"
HOW_TO_TRAIN = "train one from a treebank, as in `postagger train ud:Polish-PDB -o pl.tagger`"


class Language(NamedTuple):
    name: str
    # Its code in ISO 639-3, which is how NLTK names a language.
    long_code: str


BUNDLED = {
    "en": Language("English", "eng"),
}


class Scored(msgspec.Struct):
    """A bundled model's accuracy in each column, on the test set of its main treebank."""

    treebank: str
    accuracy: dict[str, float]


def bundled_scores() -> dict[str, Scored]:
    return msgspec.json.decode(SCORES.read_bytes(), type=dict[str, Scored])


def bundled_path(name: str) -> Path:
    return FOLDER / f"{name}.tagger"


def model_path(model: PathLike) -> Path:
    """A user's own model that is saved as `de` is not passed over for ours."""
    if not isinstance(model, str | os.PathLike):
        raise expected("the path of a .tagger file, or a name such as en", model)
    name = os.fspath(model)
    is_bundled = name == DEFAULT_MODEL or (name in BUNDLED and not looks_like_model(name))
    return bundled_path(name) if is_bundled else Path(model)


def model_files(given: Iterable[object]) -> list[Path]:
    """The files behind those of these that are names or paths. The rest are loaded already."""
    return [model_path(each) for each in given if isinstance(each, str | os.PathLike)]


def names_a_model(given: PathLike) -> bool:
    """Where other files are welcome too. A file of vectors that is named `it` is such a one."""
    is_own = os.fspath(given) != DEFAULT_MODEL and os.path.isfile(given)
    return looks_like_model(given if is_own else model_path(given))


def looks_like_model(path: PathLike) -> bool:
    """True of a damaged model too: its first member is the manifest."""
    try:
        with open(path, "rb") as stream:
            head = stream.read(30 + len(MANIFEST))
    except OSError:
        return False
    return head.startswith(b"PK") and head.endswith(MANIFEST.encode())
