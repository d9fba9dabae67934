"""What goes into fitting a scorer of any kind, and what comes out."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from postagger.io.inputs import Source
from postagger.model.file import Members, ModelFile
from postagger.sentence import Sentence
from postagger.settings import Settings
from postagger.training.examples import Tagsets


@dataclass
class Teaching:
    teacher: ModelFile
    texts: list[Source]
    layout: str
    encoding: str


@dataclass
class Job:
    kind: str
    settings: Settings
    train: list[Sentence]
    dev: list[Sentence]
    tagsets: Tagsets
    threads: int = 1
    device: str = "cpu"
    base: ModelFile | None = None
    teaching: Teaching | None = None
    checkpoint: Path | None = None
    resume: bool = False


@dataclass
class ScorerParts:
    scorer: str
    structure: dict[str, Any]
    members: Members
    history: list[dict[str, Any]] = field(default_factory=list)
    data: dict[str, Any] = field(default_factory=dict)
