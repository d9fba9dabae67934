"""From a job of input to its output text: the work of one `tag` worker."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from postagger.corpus.writing import WRITERS, as_record, json_line
from postagger.forms import printable
from postagger.pipeline.tasks import Job, Lines, parse_documents, parse_sentences
from postagger.sentence import Sentence
from postagger.tagging.tagger import Tagger
from postagger.text.layouts import Block

DOUBTFUL_BELOW = 0.8
_TAG, _DOUBTFUL, _RESET = "\x1b[36m", "\x1b[1;4;33m", "\x1b[0m"


@dataclass
class Renderer:
    tagger: Tagger
    format: str
    columns: Sequence[str]
    top_k: int = 0
    terminal: bool = False
    colour: bool = False
    text_field: str = "text"

    def __call__(self, job: Job) -> str:
        if isinstance(job, Lines) and job.format == "jsonl":
            return self._documents(job)
        if isinstance(job, Block):
            needs_spans = self.format == "jsonl"
            sentences = self.tagger.split(job, spans=needs_spans)
        else:
            sentences = parse_sentences(job) if isinstance(job, Lines) else job
        confidence = self.format == "jsonl" or self.terminal
        tagged = self.tagger.tag_sentences(sentences, top_k=self.top_k, confidence=confidence)
        return "".join(map(self._write, tagged))

    def _documents(self, job: Lines) -> str:
        parsed = list(parse_documents(job, self.text_field))
        tagged = self.tagger.tag_documents([text for _, text in parsed], top_k=self.top_k)
        if self.format != "jsonl":
            return "".join(self._write(each) for sentences in tagged for each in sentences)
        return "".join(
            json_line({**document, "sentences": list(map(self._encoded, found))})
            for (document, _), found in zip(parsed, tagged, strict=True)
        )

    def _encoded(self, sentence: Sentence) -> msgspec.Raw:
        """Encoded at once, since a whole book's words take far more room as objects."""
        return msgspec.Raw(msgspec.json.encode(as_record(sentence, self.columns)))

    def _write(self, sentence: Sentence) -> str:
        columns = self.columns
        if self.format == "slash" and (self.top_k or self.terminal):
            sentence.columns[columns[0]] = self._annotated(sentence)
        elif self.format == "tsv" and self.top_k:
            sentence.columns["alternatives"] = list(map(_listed, sentence.alternatives or ()))
            columns = [*columns, "alternatives"]
        if not self.terminal:
            return WRITERS[self.format](sentence, columns)
        if self.format == "slash":
            sentence.forms = list(map(printable, sentence.forms))
            return WRITERS["slash"](sentence, columns)
        return printable(WRITERS[self.format](sentence, columns), keep="\t\n")

    def _annotated(self, sentence: Sentence) -> list[str]:
        """Tags with their alternatives. A terminal shows a doubtful one in yellow, with a `?`."""
        tags = sentence.tags(self.columns[0])
        if self.top_k:
            tags = list(map(_listed, sentence.alternatives or ()))
        if not self.terminal:
            return tags
        marked = []
        for tag, confidence in zip(tags, sentence.confidence or (), strict=True):
            doubtful = confidence < DOUBTFUL_BELOW
            shown = printable(tag) + "?" * doubtful
            marked.append(
                f"{_DOUBTFUL if doubtful else _TAG}{shown}{_RESET}" if self.colour else shown
            )
        return marked


def _listed(alternatives: list[tuple[str, float]]) -> str:
    return "|".join(f"{tag}:{chance:.2f}" for tag, chance in alternatives)
