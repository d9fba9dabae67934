"""From a task of input to its output text: the work of one `tag` worker."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from postagger.columns import BLANK, TAG_COLUMNS
from postagger.corpus.formats import FORMATS, WRITERS
from postagger.corpus.formats.base import Document
from postagger.forms import printable
from postagger.pipeline.tasks import Task, Unparsed
from postagger.sentence import Sentence, drained
from postagger.tagging.tagger import Tagger
from postagger.text.layouts import Block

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
        """Whether its output must be written piece by piece, as it is made."""
        tags = self.tagger.model.manifest.tags[self.tagger.main]
        return min(self.top_k, len(tags)) > _MOST_ALTERNATIVES_HELD

    def pieces(self, task: Task) -> Iterator[str]:
        """The output for a task. A piece holds one sentence at most."""
        writer = WRITERS[self.format]
        if isinstance(task, Block):
            spaced = writer.has_spacing and task.layout != "tokens"
            sentences = self.tagger.split(task, spans=writer.has_spans_and_confidence or spaced)
        elif isinstance(task, Unparsed):
            format = FORMATS[task.format]
            if format.read_documents:
                return self._documents(list(format.read_documents(task.lines(), task.origin)))
            assert format.read is not None
            sentences = list(format.read(task.lines(), task.origin))
        else:
            sentences = task
        if self.kept and not isinstance(task, Block):
            given = [sentence.columns for sentence in sentences]
            return self._written(
                map(self._keeping, given, self._tagged(drained(sentences)), strict=False)
            )
        return self._written(self._tagged(drained(sentences)))

    def _keeping(self, given: Mapping[str, list[str]], tagged: Sentence) -> Sentence:
        for column in given.keys() & self.kept:
            pairs = zip(given[column], tagged.columns[column], strict=True)
            tagged.columns[column] = [new if old == BLANK else old for old, new in pairs]
        return tagged

    def _tagged(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        # A file that is retagged in place keeps its other columns, so lemmas must suit those.
        in_place = WRITERS[self.format].columns == "all"
        untouched = [c for c in TAG_COLUMNS if in_place and c not in self.columns]
        return self.tagger.tag_sentences(sentences, top_k=self.top_k, trusted=untouched)

    def _documents(self, documents: Sequence[Document]) -> Iterator[str]:
        split = self.tagger.split_documents([document.text for document in documents])
        sizes = list(map(len, split))
        tagged = self._tagged(chain.from_iterable(map(drained, split)))
        if (write_document := WRITERS[self.format].write_document) is None:
            return self._written(tagged)
        return self._safe(
            chain.from_iterable(
                write_document(document, islice(tagged, size), self.columns)
                for document, size in zip(documents, sizes, strict=True)
            )
        )

    def _written(self, sentences: Iterable[Sentence]) -> Iterator[str]:
        writer, columns = WRITERS[self.format], self.columns
        if self.terminal and (write := writer.write_for_terminal):
            return (write(sentence, columns, self.colour) for sentence in sentences)
        return self._safe(writer.write(sentence, columns) for sentence in sentences)

    def _safe(self, pieces: Iterator[str]) -> Iterator[str]:
        """A terminal is to show control codes, not obey them."""
        return (printable(piece, keep="\t\n") for piece in pieces) if self.terminal else pieces
