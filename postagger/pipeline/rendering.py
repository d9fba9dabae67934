"""From a task of input to the parts of its output: the work of one `tag` worker."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, chain, islice
from typing import Any

from postagger.batching import drained
from postagger.columns import TAG_COLUMNS
from postagger.corpus.formats import WRITERS
from postagger.corpus.formats.base import Document
from postagger.corpus.formats.parts import parts_of
from postagger.corpus.formats.sinks import Part
from postagger.pipeline.tasks import Documents, Marked, Task, Unparsed, parsed
from postagger.sentence import Heading, Sentence
from postagger.tagging.tagger import Tagger
from postagger.text.layouts import SPLIT_ALREADY, Block

# With more alternatives than this for each word, a task's output is too large to hold whole.
_MOST_ALTERNATIVES_HELD = 20


@dataclass
class Renderer:
    tagger: Tagger
    format: str
    columns: Sequence[str]
    # The columns in which only the input's blanks are filled.
    kept: Sequence[str] = ()
    top_k: int = 0
    terminal: bool = False
    colour: bool = False

    @property
    def is_verbose(self) -> bool:
        """Whether its output must be written sentence by sentence, as it is made."""
        tags = self.tagger.model.manifest.tags[self.tagger.main]
        return min(self.top_k, len(tags)) > _MOST_ALTERNATIVES_HELD

    def parts(self, task: Task) -> Iterator[Part]:
        match task:
            case Block():
                yield from self._parts_of(self._tagged(drained(self._split(task))))
            case Marked(block, marks):
                yield Part([], marks=marks)
                sentences = (
                    self._split(block, WRITERS[self.format].has_elements) if block.text else []
                )
                yield from self._parts_of(self._tagged(drained(sentences)))
            case Unparsed(format, _, origin):
                for each in parsed(format, task.lines(), (), origin):
                    yield from self.parts(each)
            case Documents(documents):
                yield from self._documents(documents)
            case _:
                _set_aside_other_columns(task, self.columns)
                yield from self._parts_of(self._tagged(drained(task), self.kept))

    def _split(self, block: Block, with_spans: bool = False) -> list[Sentence]:
        writer = WRITERS[self.format]
        spaced = writer.has_spacing and block.layout not in SPLIT_ALREADY
        return self.tagger.split(block, with_spans or writer.has_spans_and_confidence or spaced)

    def _tagged(
        self, sentences: Iterable[Sentence], kept: Sequence[str] = ()
    ) -> Iterator[Sentence]:
        # A file that is retagged in place keeps its other columns, so lemmas must suit those.
        in_place = WRITERS[self.format].columns == "all"
        untouched = [c for c in TAG_COLUMNS if in_place and c not in self.columns]
        return self.tagger.tag_sentences(sentences, top_k=self.top_k, trusted=untouched, kept=kept)

    def _documents(self, documents: Sequence[Document]) -> Iterator[Part]:
        split = self.tagger.split_documents([document.text for document in documents])
        sizes = list(map(len, split))
        tagged = self._tagged(chain.from_iterable(map(drained, split)))
        write_document = WRITERS[self.format].write_document
        for document, size in zip(documents, sizes, strict=True):
            own = islice(tagged, size)
            if write_document is None:
                pieces: Iterator[Any] = map(self._write, own)
            else:
                pieces = write_document(document, own, self.columns)
            heading: Heading | None = document.heading
            for written in batched(pieces, self._longest_part, strict=False):
                yield Part(list(written), heading, is_record=write_document is not None)
                heading = None

    @property
    def _longest_part(self) -> int:
        return 1 if self.is_verbose else 100_000

    def _parts_of(self, sentences: Iterable[Sentence]) -> Iterator[Part]:
        return parts_of(sentences, self._write, self._longest_part)

    def _write(self, sentence: Sentence) -> Any:
        writer = WRITERS[self.format]
        if self.terminal and writer.write_for_terminal:
            return writer.write_for_terminal(sentence, self.columns, self.colour)
        return writer.write(sentence, self.columns)


def _set_aside_other_columns(sentences: Iterable[Sentence], written: Sequence[str]) -> None:
    """A table's own tags in a column that is not written stay with its other fields."""
    for sentence in sentences:
        if sentence.cells is not None:
            others = {c: tags for c, tags in sentence.columns.items() if c not in written}
            sentence.cells = others | sentence.cells
