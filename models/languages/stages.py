"""The stages by which one teacher, and then a model for each language, is made."""

import gzip
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

from languages import gold
from steps import add_lemmas, replace_segmenter, save_hardest

import postagger
from postagger.model.file import open_model
from postagger.model.segmenter import unpack_segmenter
from postagger.sentence import Sentence
from postagger.training.segmenter.learning import fit_segmenter
from postagger.training.segmenter.unlabelled import HeldOut

SETTINGS = Path(__file__).with_name("settings.toml")
ABBREVIATIONS = Path(__file__).with_name("abbreviations.toml")
COLUMNS = ["upos", "feats"]
TEACHER_DEV_SENTENCES = 60  # of each language


def train_network(corpus: list[Sentence], output: Path, **options) -> None:
    if not output.exists():
        resume = Path(f"{output}.checkpoint").exists()
        postagger.train(
            corpus,
            output,
            columns=COLUMNS,
            config=SETTINGS,
            device="auto",
            resume=resume,
            **options,
        )


def train_teacher(data: Path, output: Path) -> None:
    parts = (gold.main_part(data, code, "dev")[:TEACHER_DEV_SENTENCES] for code in gold.LANGUAGES)
    train_network(gold.for_teacher(data), output, kind="transformer", dev=list(chain(*parts)))


@dataclass
class Language:
    code: str
    data: Path
    work: Path

    @cached_property
    def dev(self) -> list[Sentence]:
        return gold.main_part(self.data, self.code, "dev")

    def paragraphs(self) -> Iterator[str]:
        held_out = HeldOut([*self.dev, *gold.main_part(self.data, self.code, "test")])
        for path in sorted(self.data.glob(f"text/{self.code}/*.txt.gz")):
            with gzip.open(path, "rt", encoding="utf-8") as stream:
                yield from chain.from_iterable(map(held_out.around, map(str.strip, stream)))

    def draft(self) -> Path:
        """A quick linear model. It has the final segmenter, and tells which sentences are hard."""
        if not (output := self.work / f"{self.code}-draft.tagger").exists():
            train = gold.agreeing(self.data, self.code)
            model = postagger.train(train, dev=self.dev, kind="svm", columns="upos").model
            listed = tomllib.loads(ABBREVIATIONS.read_text(encoding="utf-8"))[self.code].split()
            spaced = gold.for_segmenter(self.data, self.code)
            replace_segmenter(model, fit_segmenter(spaced, self.paragraphs(), listed))
            model.save(output)
        return output

    def text(self, words: int) -> Path:
        """The sentences for the teacher to label, from the plain text and the other treebanks."""
        if not (output := self.work / f"{self.code}-{words}.txt").exists():
            draft = postagger.load(self.draft())
            plain = draft.split_documents(["\n".join(self.paragraphs())], "paragraphs")[0]
            save_hardest([*plain, *gold.differing(self.data, self.code)], draft, words, output)
        return output

    def student(self, teacher: Path, words: int) -> Path:
        train = gold.agreeing(self.data, self.code)
        train_network(
            [*train, *gold.with_whole_tokens(train)],
            output := self.work / f"{self.code}-{words}.tagger",
            kind="biscan",
            dev=self.dev,
            teacher=teacher,
            unlabelled=self.text(words),
            layout="tokens",
        )
        return output

    def finish(self, student: Path, output: Path) -> None:
        model = open_model(student)
        replace_segmenter(model, unpack_segmenter(open_model(self.draft()).members))
        add_lemmas(model, gold.for_lemmas(self.data, self.code), self.dev)
        model.save(output, compact=True)
