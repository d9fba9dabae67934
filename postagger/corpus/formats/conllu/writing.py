"""Writing CoNLL-U: new sentences, and those of a file with only their tags changed."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, repeat
from typing import BinaryIO

from postagger.columns import BLANK, COLUMNS
from postagger.corpus.formats.base import interleaved, listed_alternatives, on_one_line, own_cells
from postagger.corpus.formats.conllu.reading import (
    COLUMN_AT,
    DECLARATION,
    FORM,
    HEAD,
    MISC_KEYS,
    comment,
    declared_fields,
)
from postagger.corpus.formats.sinks import Part, Sink, Target, as_text
from postagger.errors import PostaggerError
from postagger.sentence import Rows, Sentence

# Marks where a sentence's id goes, which only the sink can know.
_UNNUMBERED = "# sent_id = \n"
_TREE_AND_MISC = ("\t_\t_\t_\tSpaceAfter=No\n", "\t_\t_\t_\t_\n")
_NEW_DOCUMENT = re.compile(r"(?m)^# *newdoc\b")


def write_conllu(sentence: Sentence, columns: Sequence[str]) -> str:
    if sentence.rows is not None:
        return _retagged(sentence, sentence.rows, columns)
    if not (forms := sentence.forms):
        return ""
    spaces, ranges = [True] * len(forms), []
    text = " ".join(forms)
    if sentence.text is not None and sentence.starts and sentence.ends:
        spaces = [
            *map(int.__gt__, sentence.starts[1:], sentence.ends, strict=False),
            sentence.space_after,
        ]
        text = sentence.text
        multiword = len(set(sentence.starts)) < len(forms)
        if multiword or not text.isprintable() or "  " in text:
            tokens = list(sentence.tokens(forms_alone=True))
            text = "".join([token.text + " " * token.space_after for token in tokens]).rstrip(" ")
            ranges = [token for token in tokens if token.stop - token.first > 1]
            for token in ranges:
                spaces[token.first : token.stop] = [True] * (token.stop - token.first)
    tails = list(map(_TREE_AND_MISC.__getitem__, spaces))
    for key, values in _for_misc(sentence, columns).items():
        tails = [f"{tail}\n" for tail in map(_with_misc, tails, repeat(key), values)]
    tag_fields: list[str | Sequence[str]] = []
    for at in range(FORM + 1, HEAD):
        name = COLUMN_AT.get(at, "")
        tag_fields += ["\t", sentence.tags_or_blanks(name)] if name in columns else ["\t_"]
    ids = _ids(len(forms)).copy()
    for token in ranges:
        head = f"{token.first + 1}-{token.stop}\t{token.text}\t_\t_\t_\t_"
        ids[token.first] = head + _TREE_AND_MISC[token.space_after] + ids[token.first]
    rows = interleaved(len(forms), ids, forms, *tag_fields, tails)
    paragraph = "# newpar\n" * sentence.new_paragraph
    return f"{paragraph}{_UNNUMBERED}# text = {text}\n{''.join(rows)}\n"


def _for_misc(sentence: Sentence, columns: Sequence[str]) -> dict[str, list[str]]:
    """What has no field of its own, by its key."""
    found = {key: sentence.tags_or_blanks(c) for c, key in MISC_KEYS.items() if c in columns}
    for name, cells in own_cells(sentence).items():
        found[_as_key(name)] = [_escaped(cell) or BLANK for cell in cells]
    if sentence.alternatives is not None:
        found["Alternatives"] = list(map(_escaped, listed_alternatives(sentence, ",")))
        found["Confidence"] = [f"{each:.4f}" for each in sentence.confidence or ()]
    return found


def _as_key(name: str) -> str:
    return re.sub(r"[\s=|]", "_", name)


def _escaped(value: str) -> str:
    """As Universal Dependencies writes a bar inside a value of MISC."""
    return on_one_line(value).replace("\\", "\\\\").replace("|", "\\p")


@lru_cache(200)
def _ids(words: int) -> list[str]:
    return [f"{number}\t" for number in range(1, words + 1)]


def _with_misc(row: str, key: str, tag: str) -> str:
    """The row, without its line end, with that key of its last field set, or for a blank unset."""
    before, _, misc = row.removesuffix("\n").rpartition("\t")
    items = [item for item in misc.split("|") if item.partition("=")[0] not in (BLANK, key)]
    return f"{before}\t{'|'.join([f'{key}={tag}'] * (tag != BLANK) + items) or BLANK}"


def _retagged(sentence: Sentence, rows: Rows, columns: Sequence[str]) -> str:
    """The sentence's own lines, with only the given columns changed.

    In CoNLL-U Plus the file's declaration comes first, and the sink keeps only one.
    """
    fields = rows.fields
    in_fields = [
        (fields.index(column.conllu_field), sentence.tags_or_blanks(column.name))
        for column in map(COLUMNS.__getitem__, columns)
        if column.misc_key is None and column.conllu_field in fields
    ]
    in_misc = _for_misc(sentence, columns) if fields[-1] == "misc" else {}
    if sentence.alternatives is not None and not in_misc:
        raise PostaggerError(f"{sentence.path} has no MISC field for --top-k. Try -f csv.")
    if not in_fields and not in_misc:
        raise PostaggerError(f"{sentence.path} has no {columns[0].upper()} field. Try -f tsv.")
    id_at = fields.index("id") if "id" in fields else None
    written, word = [rows.declaration] if rows.declaration else [], 0
    for line in rows.lines:
        cells = line.split("\t")
        if line[0] != "#" and (id_at is None or cells[id_at].strip().isdigit()):
            for at, tags in in_fields:
                cells[at] = tags[word]
            line = "\t".join(cells)
            for key, tags in in_misc.items():
                line = _with_misc(line, key, tags[word])
            word += 1
        written.append(line)
    return "\n".join(written) + "\n\n"


class ConlluSink(Sink):
    """Names documents, gives an id to each sentence that lacks one, and declares fields once."""

    def __init__(self, stream: BinaryIO, target: Target) -> None:
        super().__init__(stream, target)
        # The validator allows no space in an id, and keeps the slash for parallel corpora.
        self._prefix = re.sub(r"[\s%]", lambda found: f"%{ord(found[0]):02X}", target.id_prefix)
        self._prefix = self._prefix.replace("/", ":")
        self._numbers = count(1)
        self._fields: tuple[str, ...] | None = None

    def placed(self, part: Part) -> Iterator[str]:
        text = "".join(part.written)
        opening = text[: text.index("\n") + 1] if text.startswith(DECLARATION) else ""
        declarations = [opening]
        if DECLARATION in text:
            pattern = re.compile(f"(?m)^{DECLARATION}.*\n")
            declarations += pattern.findall(text)
            text = pattern.sub("", text)
        if self._fields is None:
            self._fields = declared_fields(opening)
            yield opening
        if any(declared_fields(each) != self._fields for each in set(declarations)):
            raise PostaggerError(
                "These sentences come from CoNLL-U files that have different fields, so one "
                "CoNLL-U file cannot hold them. Give one file at a time, or use -f tsv."
            )
        if self.at_start and self.is_named and not _NEW_DOCUMENT.search(part.written[0]):
            yield f"# newdoc id = {on_one_line(self.heading.name)}\n"
            for name, value in self.heading.fields.items():
                yield f"# meta::{_as_key(name)} = {on_one_line(as_text(value))}\n"
        first, *rest = text.split(_UNNUMBERED)
        yield first
        yield from (f"# sent_id = {self._prefix}{next(self._numbers)}\n{each}" for each in rest)


def with_distinct_ids(sentences: Sequence[Sentence]) -> list[Sentence]:
    """An id that comes again, as when each file counts from 1, gets `-2`, `-3` and so on."""
    ids = [comment(each.rows, "sent_id") if each.rows else None for each in sentences]
    taken, suffixes = set(ids), {}
    distinct = []
    for sentence, own in zip(sentences, ids, strict=True):
        if own is not None and own not in suffixes:
            suffixes[own] = count(2)
        elif own is not None and sentence.rows is not None:
            taken.add(new := next(f"{own}-{n}" for n in suffixes[own] if f"{own}-{n}" not in taken))
            lines = [
                f"# sent_id = {new}" if re.match(r"#\s*sent_id\s*=", line) else line
                for line in sentence.rows.lines
            ]
            sentence = dataclasses.replace(sentence, rows=sentence.rows._replace(lines=lines))
        distinct.append(sentence)
    return distinct
