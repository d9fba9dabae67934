"""JSON Lines: a document on each line coming in, and a sentence or a document going out."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import repeat
from typing import Any

import msgspec

from postagger.corpus.formats.base import Document, Format, Origin, Writer
from postagger.corpus.formats.conllu import comment
from postagger.errors import error_at
from postagger.sentence import Sentence

_TAGS_FIELD = "sentences"
# Python's own parser takes NaN and half an emoji, both of which Python programs write. The numbers
# are never used, and as floats they have no limit on their digits.
_parse = json.JSONDecoder(parse_int=float).decode


def read_documents(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    field = origin.text_field
    for number, line in enumerate(lines, origin.first_line):
        if not (record := line.strip(" \t")):
            continue
        expected = f"expected a JSON object with a string in {field!r}"
        try:
            fields = _parse(record)
        except (ValueError, RecursionError) as error:
            problem = f"{expected} ({getattr(error, 'msg', 'it is nested too deeply')})."
            raise error_at(origin.name, number, problem) from None
        if not isinstance(fields, dict):
            raise error_at(origin.name, number, f"{expected}.")
        if field not in fields:
            problem = f"this document has no {field!r} field. Name one with --text-field."
            raise error_at(origin.name, number, problem)
        if _TAGS_FIELD in fields:
            problem = f"this document has a {_TAGS_FIELD!r} field, where the tags would go."
            raise error_at(origin.name, number, f"{problem} Rename it.")
        text = fields[field]
        if text is None or text != text:  # null or NaN: a missing text
            text = ""
        if not isinstance(text, str):
            raise error_at(origin.name, number, f"{expected}.")
        yield Document(text, record)


def write_sentence(sentence: Sentence, columns: Sequence[str]) -> str:
    return _encoded(sentence, columns) + "\n" if sentence.forms else ""


def write_document(
    document: Document, sentences: Iterable[Sentence], columns: Sequence[str]
) -> Iterator[str]:
    yield f'{_on_one_line(document.record[:-1])},"{_TAGS_FIELD}":['
    for number, sentence in enumerate(sentences):
        yield f",{_encoded(sentence, columns)}" if number else _encoded(sentence, columns)
    yield "]}\n"


def _encoded(sentence: Sentence, columns: Sequence[str]) -> str:
    fields: dict[str, Iterable[Any]] = {
        "form": sentence.forms,
        "start": sentence.starts or repeat(None),
        "end": sentence.ends or repeat(None),
    }
    for column in columns:
        fields[column] = sentence.tags_or_blanks(column)
    if sentence.confidence is not None:
        fields["confidence"] = sentence.confidence
    if sentence.alternatives is not None:
        fields["alternatives"] = sentence.alternatives
    text = sentence.text
    if text is None and sentence.rows is not None:
        text = comment(sentence.rows, "text")
    words = list(map(_word_record(*fields), *fields.values(), strict=True))
    record = {"text": text or " ".join(sentence.forms), "words": words}
    try:
        return _on_one_line(msgspec.json.encode(record).decode())
    except UnicodeEncodeError:  # half an emoji, which only an escape can carry
        return json.dumps(record, default=msgspec.structs.asdict, separators=(",", ":"))


@cache
def _word_record(*fields: str) -> Any:
    return msgspec.defstruct("Word", fields, gc=False)


def _on_one_line(text: str) -> str:
    """Some readers end a line at these characters, which JSON may leave bare."""
    if text.isascii():
        return text
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


FORMATS = (
    Format(
        name="jsonl",
        suffixes=(".jsonl", ".ndjson"),
        read_documents=read_documents,
        cut_at="line",
        writer=Writer(
            write=write_sentence,
            suffixes=(".jsonl", ".ndjson", ".txt"),
            columns="usual",
            has_spans_and_confidence=True,
            write_document=write_document,
        ),
    ),
)
