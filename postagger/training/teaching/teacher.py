"""What distillation asks of a teacher, and a saved model as one."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from postagger.io.downloads import cache_folder
from postagger.io.outputs import make_folder
from postagger.model.file import ModelFile
from postagger.sentence import Sentence
from postagger.tagging.tagger import Tagger
from postagger.text.layouts import Block
from postagger.training.examples import Tagsets
from postagger.training.neural.guesses import Scores


@dataclass(kw_only=True)
class Teacher:
    name: str
    tagsets: Tagsets
    # Where its labels are kept.
    folder: Path
    split: Callable[[Block], list[Sentence]]
    # It may take minutes, so it is called only if something is left to label.
    load: Callable[[], Scores]
    temperatures: Mapping[str, float]
    workers: int
    # Its accuracy on the student's dev set, if that is known.
    dev: dict[str, float] = field(default_factory=dict)


def saved_teacher(model: ModelFile, workers: int) -> Teacher:
    tagger, manifest = Tagger(model, list(model.manifest.tags)), model.manifest
    members = (data for _, data in sorted(model.members.items()))
    return Teacher(
        name=model.name,
        tagsets=manifest.tags,
        folder=teacher_folder([repr(manifest.temperatures).encode(), *members]),
        split=tagger.split,
        load=lambda: tagger.scores,
        temperatures=manifest.temperatures,
        workers=workers,
    )


def teacher_folder(identity: Iterable[bytes]) -> Path:
    """A folder in the cache, named by a digest of all that the teacher's labels depend on."""
    state = hashlib.sha256()
    for data in identity:
        state.update(data)
    make_folder(folder := cache_folder() / "teacher" / state.hexdigest()[:24])
    return folder
