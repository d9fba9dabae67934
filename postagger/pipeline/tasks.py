"""What `tag` reads, cut into jobs that any worker can take."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from postagger.errors import UsageError, error_at
from postagger.io.inputs import LINE_END, LONGEST_LINE, Source, read_text
from postagger.sentence import Sentence, batched
from postagger.text.layouts import LAYOUTS, Block, cut_blocks

_OWN_FORMATS = (*LAYOUTS, "jsonl")


class Lines(NamedTuple):
    """Whole CoNLL-U sentences or JSON documents, not yet parsed."""

    format: str
    text: str
    name: str
    first_line: int
    fields: Sequence[str] | None = None

    def lines(self) -> list[str]:
        lines = LINE_END.split(self.text) if "\r" in self.text else self.text.split("\n")
        return [line.lstrip("\ufeff") for line in lines] if "\ufeff" in self.text else lines


Job = Block | Lines | list[Sentence]


def input_format(named: str | None, source: Source) -> str:
    if named not in (None, *_OWN_FORMATS):
        from postagger.corpus.formats import FORMATS

        if named not in FORMATS:
            choices = ", ".join([*_OWN_FORMATS, *FORMATS])
            raise UsageError(f"Unknown input format {named!r}. Choose from: {choices}.")
    implied = {".conllu": "conllu", ".conllup": "conllu", ".jsonl": "jsonl"}
    return named or implied.get(source.suffix, "text")


def read_jobs(source: Source, format: str, encoding: str, fields: str | None) -> Iterator[Job]:
    if format in LAYOUTS:
        yield from cut_blocks(read_text(source, encoding), format, eager=True)
    elif format in ("conllu", "jsonl"):
        yield from _unparsed(read_text(source, encoding), format, source.name)
    else:
        from postagger.corpus.formats import ReadOptions, read_file

        yield from batched(read_file(source, ReadOptions(format, encoding, fields)), 20_000)


def _unparsed(pieces: Iterable[str], format: str, name: str) -> Iterator[Lines]:
    from postagger.corpus.formats.conllu import declared_fields

    line, fields, held = 1, None, []
    for block in cut_blocks(pieces, "text" if format == "conllu" else "lines", eager=True):
        held.append(block.text)
        if sum(map(len, held)) > LONGEST_LINE:
            unit = "sentence" if format == "conllu" else "document"
            raise error_at(name, line, f"this {unit} is over {LONGEST_LINE:,} characters long.")
        if not block.continues:
            job = Lines(format, "".join(held), name, line, fields)
            yield job
            fields = fields or declared_fields(job.text[:1000].partition("\n")[0])
            line, held = line + (job.text.count("\n") or job.text.count("\r")), []
    if held:
        yield Lines(format, "".join(held), name, line, fields)


def parse_sentences(job: Lines) -> list[Sentence]:
    from postagger.corpus.formats.conllu import read_conllu

    return list(read_conllu(job.lines(), job.name, job.first_line, job.fields))


def parse_documents(job: Lines, text_field: str) -> Iterator[tuple[dict[str, msgspec.Raw], str]]:
    """Each document's fields, exactly as they were written, and its text."""
    for number, line in enumerate(job.lines(), job.first_line):
        if not line.strip():
            continue
        try:
            document = msgspec.json.decode(line, type=dict[str, msgspec.Raw])
            text = msgspec.json.decode(document[text_field], type=str | None)
        except KeyError:
            problem = f"this document has no {text_field!r} field. Name one with --text-field."
            raise error_at(job.name, number, problem) from None
        except (msgspec.DecodeError, RecursionError) as error:
            problem = f"expected a JSON object with a string in {text_field!r} ({error})."
            raise error_at(job.name, number, problem) from None
        if "sentences" in document:
            problem = "this document has a 'sentences' field, where the tags would go. Rename it."
            raise error_at(job.name, number, problem)
        yield document, text or ""
