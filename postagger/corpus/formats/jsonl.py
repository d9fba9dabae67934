"""JSON Lines: on each line a document, a sentence's lists of words and tags, or our own output."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import msgspec

from postagger.columns import BLANK, COLUMNS, TAG_COLUMNS
from postagger.corpus.formats.base import (
    Document,
    Format,
    Origin,
    Sample,
    Writer,
    on_one_line,
    own_cells,
)
from postagger.corpus.formats.conllu.reading import comment
from postagger.corpus.formats.sinks import Part, Sink, as_text
from postagger.corpus.formats.tables.fields import NAMED_ENTITIES, heading_role
from postagger.errors import PostaggerError, error_at
from postagger.sentence import Sentence

_TAGS_FIELD = "sentences"
_EXPECTED_WORDS = 'expected a JSON object such as {"tokens": ["Go"], "pos_tags": ["VERB"]}'
# Python's own parser takes NaN and half an emoji, both of which Python programs write. Its `int`
# refuses thousands of digits.
_parse = json.JSONDecoder(parse_int=lambda x: int(x) if len(x) < 1000 else float(x)).decode


def _records(lines: Iterable[str], origin: Origin, expected: str) -> Iterator[tuple[int, str, Any]]:
    """Each object, with its line's number and text."""
    for number, line in enumerate(lines, origin.first_line):
        if record := line.strip(" \t"):
            try:
                fields = _parse(record)
            except (ValueError, RecursionError) as error:
                problem = f"{expected} ({getattr(error, 'msg', 'it is nested too deeply')})."
                raise error_at(origin.name, number, problem) from None
            if not isinstance(fields, dict):
                raise error_at(origin.name, number, f"{expected}.")
            yield number, record, fields


def _first_record(lines: Sequence[str]) -> dict[str, Any]:
    with suppress(PostaggerError):
        return next((fields for *_, fields in _records(lines, Origin(""), "")), {})
    return {}


def _detect(sample: Sample) -> bool:
    fields = _first_record(sample.lines)
    return _TAGS_FIELD in fields or "form" in _lists(fields)


def holds_documents(lines: Sequence[str], origin: Origin) -> bool:
    if origin.text_field is not None:
        return True
    fields = _first_record(lines)
    return "text" in fields or "form" not in _lists(fields)


def read_documents(lines: Iterable[str], origin: Origin) -> Iterator[Document]:
    field = origin.text_field or "text"
    expected = f"expected a JSON object with a string in {field!r}"
    for number, record, fields in _records(lines, origin, expected):
        if field not in fields:
            problem = f"this document has no {field!r} field. Name one with --text-field."
            raise error_at(origin.name, number, problem)
        if _TAGS_FIELD in fields:
            problem = f"this document has a {_TAGS_FIELD!r} field, where the tags would go."
            raise error_at(origin.name, number, f"{problem} Rename it.")
        text = fields.pop(field)
        if text is None or text != text:  # null or NaN: a missing text
            text = ""
        if not isinstance(text, str):
            raise error_at(origin.name, number, f"{expected}.")
        yield Document.of(text, fields, number, record)


def read_sentences(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    """A record's other fields make it a document, unless they are those of the one before."""
    previous: dict[str, Any] = {}
    for number, _, fields in _records(lines, origin, _EXPECTED_WORDS):
        others = {k: v for k, v in fields.items() if k != "text" and not isinstance(v, list)}
        heading = None
        if others != previous:
            previous, name = others.copy(), others.pop("document", None)
            heading = Document.of("", others, number, "").heading
            heading = heading if name is None else heading._replace(name=str(name))
        inner = fields.get(_TAGS_FIELD)
        for each in inner if isinstance(inner, list) else [fields]:
            if sentence := _sentence(each if isinstance(each, dict) else {}, origin, number):
                sentence.new_document, heading = heading, None
                yield sentence


def _lists(fields: dict[str, Any]) -> dict[str, list[Any]]:
    """The record's lists, by the role that each has or else by its key."""
    words = fields.get("words") or fields.get("tokens")
    if isinstance(words, list) and words and all(isinstance(word, dict) for word in words):
        fields = {key: [word.get(key) for word in words] for key in dict.fromkeys(chain(*words))}
    keys = tuple(key for key, value in fields.items() if isinstance(value, list))
    return {name: fields[key] for name, key in _roles(keys).items()}


@lru_cache(64)
def _roles(keys: tuple[str, ...]) -> dict[str, str]:
    found = {heading_role(key): key for key in reversed(keys)}
    roles = {role: found[role] for role in ("form", *COLUMNS) if role in found}
    # `tags` and `labels` may be named entities, so they count only if nothing says more.
    loose = found.get("pos") or (roles.keys().isdisjoint(TAG_COLUMNS) and found.get("tag"))
    roles = {"xpos": loose, **roles} if loose else roles
    return {key: key for key in keys if key not in roles.values()} | roles


def _sentence(record: dict[str, Any], origin: Origin, line: int) -> Sentence | None:
    name, lists = origin.name, _lists(record)
    if (forms := lists.pop("form", None)) == []:
        return None
    if forms is None or (origin.needs_tags and lists.keys().isdisjoint(COLUMNS)):
        seen = ", ".join(map(repr, record)) or "none"
        raise error_at(name, line, f"{_EXPECTED_WORDS}. Its fields are: {seen}.")
    if set(map(type, forms)) != {str} or not all(map(str.strip, forms)):
        raise error_at(name, line, "each word must be a string that is not empty.")
    sentence = Sentence(_in_one_cell(forms), path=name, lines=[line] * len(forms))
    for column in filter(lists.__contains__, COLUMNS):
        if len(tags := lists.pop(column)) != len(forms):
            raise error_at(name, line, f"there are {len(forms)} words and {len(tags)} tags.")
        if not (types := set(map(type, tags))) <= {str, int, type(None)}:
            raise error_at(name, line, "each tag must be a string, a whole number or null.")
        if column == "xpos" and not NAMED_ENTITIES.isdisjoint(tags):
            raise error_at(name, line, "its tags are named entities, and not parts of speech.")
        if types != {str} or not all(tags):  # Hugging Face numbers its labels, with -100 for none
            tags = [BLANK if tag in (None, "", -100, -1) else str(tag) for tag in tags]
        sentence.columns[column] = _in_one_cell(tags)
    if not origin.needs_tags:
        _place(sentence, record.get("text"), lists.get("start", []), lists.get("end", []))
    if cells := {k: list(map(as_text, own)) for k, own in lists.items() if len(own) == len(forms)}:
        sentence.cells = cells
    return sentence


def _in_one_cell(texts: list[str]) -> list[str]:
    return (
        list(map(on_one_line, texts)) if any(map("".join(texts).__contains__, "\t\n\r")) else texts
    )


def _place(sentence: Sentence, text: object, starts: list[Any], ends: list[Any]) -> None:
    """Our own output keeps its text and offsets, as long as they still fit."""
    has_all = len(starts) == len(ends) == len(sentence) and set(map(type, starts + ends)) == {int}
    if has_all and isinstance(text, str) and ends[-1] - starts[0] == len(text):
        sentence.text, sentence.offset = text, starts[0]
        sentence.starts, sentence.ends = starts, ends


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
    fields = sentence.word_fields(columns)
    if sentence.cells:
        fields = fields | {k: v for k, v in own_cells(sentence).items() if k not in fields}
    text = sentence.text
    if text is None and sentence.rows is not None:
        text = comment(sentence.rows, "text")
    words = list(map(_word_record(*fields), *fields.values(), strict=True))
    record = {"text": text or " ".join(sentence.forms), "words": words}
    try:
        return _on_one_line(msgspec.json.encode(record).decode())
    except UnicodeEncodeError:  # half an emoji, which only an escape can carry
        return json.dumps(record, default=_as_dict, separators=(",", ":"))


def _as_dict(word: Any) -> dict[str, Any]:
    return dict(zip(word.__struct_encode_fields__, msgspec.structs.astuple(word), strict=True))


@cache
def _word_record(*fields: str) -> Any:
    names = {f"field{at}": name for at, name in enumerate(fields)}  # a heading may be any text
    return msgspec.defstruct("Word", list(names), rename=names, gc=False)


def _on_one_line(text: str) -> str:
    """Some readers end a line at these characters, which JSON may leave bare."""
    if text.isascii():
        return text
    return text.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


class JsonSink(Sink):
    def placed(self, part: Part) -> Iterable[str]:
        heading, fields = self.heading, {"document": self.heading.name}
        if not part.is_record and self.is_named:
            fields |= {k: v for k, v in heading.fields.items() if k not in ("text", "words")}
            opening = json.dumps(fields, separators=(",", ":"))[:-1]
            return [f"{opening},{each[1:]}" for each in part.written if each]
        # A record has its own fields, and lacks only its file.
        if self.at_start and self.target.has_several_files and "document" not in heading.fields:
            return [f"{json.dumps(fields)[:-1]},{part.written[0][1:]}", *part.written[1:]]
        return part.written


FORMATS = (
    Format(
        name="jsonl",
        suffixes=(".jsonl", ".ndjson"),
        detect=_detect,
        read=read_sentences,
        holds_documents=holds_documents,
        read_documents=read_documents,
        cut_at="line",
        tagged_as="jsonl",
        writer=Writer(
            write=write_sentence,
            sink=JsonSink,
            suffixes=(".jsonl", ".ndjson", ".txt"),
            columns="usual",
            has_spans_and_confidence=True,
            write_document=write_document,
        ),
    ),
)
