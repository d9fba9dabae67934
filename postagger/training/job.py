"""What goes into fitting a scorer of any kind, and what comes out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from postagger.io.inputs import Source, read_text
from postagger.kinds import Kind
from postagger.model.file import ModelFile
from postagger.model.members import Members
from postagger.model.schema import Epoch
from postagger.sentence import Sentence
from postagger.settings import Circumstances, Settings
from postagger.text.layouts import Block, cut_blocks
from postagger.training.examples import Tagsets

if TYPE_CHECKING:
    from postagger.training.teaching.teacher import Teacher


@dataclass
class UnlabelledText:
    sources: list[Source]
    layout: str
    encoding: str
    # The dev and test sentences, which are not learned from wherever the text has them.
    held_out: list[Sentence] = field(default_factory=list)

    def blocks(self) -> Iterator[Block]:
        for source in self.sources:
            yield from cut_blocks(read_text(source, self.encoding), self.layout, eager=False)


@dataclass
class Job:
    kind: Kind
    settings: Settings
    train: list[Sentence]
    dev: list[Sentence]
    tagsets: Tagsets
    circumstances: Circumstances = field(default_factory=Circumstances)
    threads: int = 1
    device: str = "cpu"
    # The columns to learn besides those of `tagsets`: lemma, or none.
    derived: list[str] = field(default_factory=list)
    # The model to fine-tune.
    base: ModelFile | None = None
    teacher: Teacher | None = None
    unlabelled: UnlabelledText | None = None
    checkpoint: Path | None = None
    resume: bool = False


@dataclass
class ScorerParts:
    # One of the structures in `model.schema`.
    structure: msgspec.Struct
    members: Members
    history: list[Epoch] = field(default_factory=list)
    model_labelled_words: int | None = None
    vector_coverage: float | None = None
