"""Sentences as `slash`, `conllu`, `tsv` and `jsonl` text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import repeat
from typing import Any

import msgspec

from postagger.errors import PostaggerError, UsageError
from postagger.io.inputs import QUOTED_CELL, PathLike, plain_suffix
from postagger.sentence import BLANK, CHUNK_KEY, Sentence

SUFFIXES = {"slash": ".txt", "conllu": ".conllu", "tsv": ".tsv", "jsonl": ".jsonl"}
# Marks where a CoNLL-U sentence's number goes, which only the final writer can know.
_UNNUMBERED = "# sent_id = \n"
_TREE_AND_MISC = ("\t_\t_\t_\tSpaceAfter=No\n", "\t_\t_\t_\t_\n")


def output_format(named: str | None, output: PathLike | None, default: str) -> str:
    """The format that is named, or that the output's suffix implies."""
    if named is not None and named not in SUFFIXES:
        raise UsageError(f"Unknown format {named!r}. Choose from: {', '.join(SUFFIXES)}.")
    implied = plain_suffix(output or "")[1:]
    if named is None and implied in ("csv", "json", "parquet", "xlsx", "xml"):
        raise UsageError(f"There is no {implied} output. Choose with -f: {', '.join(SUFFIXES)}.")
    return named or (implied if implied in SUFFIXES else default)


def _rows(words: int, *fields: str | Sequence[str]) -> list[str]:
    """The pieces of a row for each word, end to end. A string is the same in every row."""
    pieces: list[Any] = [*fields] * words
    for place, values in enumerate(fields):
        if not isinstance(values, str):
            pieces[place :: len(fields)] = values
    return pieces


def slash(sentence: Sentence, columns: Sequence[str]) -> str:
    pieces = _rows(len(sentence), sentence.forms, "/", sentence.tags_or_blanks(columns[0]), " ")
    pieces[-1:] = " " if sentence.continued else "\n"
    return "".join(pieces)


def tsv(sentence: Sentence, columns: Sequence[str]) -> str:
    fields = [sentence.forms, *map(sentence.tags_or_blanks, columns)]
    if any('"' in "".join(cells) for cells in fields):
        fields = [list(map(_tsv_cell, cells)) for cells in fields]
    return "\n".join(map("\t".join, zip(*fields, strict=True))) + "\n\n" if sentence.forms else ""


def _tsv_cell(text: str) -> str:
    """Quote only what the reader would otherwise take for a quoted cell."""
    return '"' + text.replace('"', '""') + '"' if QUOTED_CELL.fullmatch(text) else text


def conllu(sentence: Sentence, columns: Sequence[str]) -> str:
    if sentence.rows is not None:
        return _retagged(sentence, columns)
    if not (forms := sentence.forms):
        return ""
    spaces, ranges = [True] * len(forms), []
    text = " ".join(forms)
    if sentence.text is not None and sentence.starts and sentence.ends:
        spaces = [*map(int.__gt__, sentence.starts[1:], sentence.ends), sentence.space_after]
        text = sentence.text
        multiword = len(set(sentence.starts)) < len(forms)
        if multiword or not text.isprintable() or "  " in text:
            tokens = list(sentence.tokens(forms_alone=True))
            text = "".join([token.text + " " * token.space_after for token in tokens]).rstrip(" ")
            ranges = [token for token in tokens if token.stop - token.first > 1]
            for token in ranges:
                spaces[token.first : token.stop] = [True] * (token.stop - token.first)
    tails = list(map(_TREE_AND_MISC.__getitem__, spaces))
    if "chunk" in columns:
        tails = list(map(_with_chunk, tails, sentence.tags_or_blanks("chunk")))
    upos, xpos, feats = [
        sentence.tags_or_blanks(column) if column in columns else BLANK
        for column in ("upos", "xpos", "feats")
    ]
    ids = _ids(len(forms)).copy()
    for token in ranges:
        head = f"{token.first + 1}-{token.stop}\t{token.text}\t_\t_\t_\t_"
        ids[token.first] = head + _TREE_AND_MISC[token.space_after] + ids[token.first]
    rows = _rows(len(forms), ids, forms, "\t_\t", upos, "\t", xpos, "\t", feats, tails)
    paragraph = "# newpar\n" * sentence.new_paragraph
    return f"{paragraph}{_UNNUMBERED}# text = {text}\n{''.join(rows)}\n"


@lru_cache(200)
def _ids(words: int) -> list[str]:
    return [f"{number}\t" for number in range(1, words + 1)]


def _with_chunk(tail: str, chunk: str) -> str:
    before, _, misc = tail.removesuffix("\n").rpartition("\t")
    others = [item for item in misc.split("|") if item.partition("=")[0] not in (BLANK, CHUNK_KEY)]
    return f"{before}\t{'|'.join([f'{CHUNK_KEY}={chunk}', *others])}\n"


def _retagged(sentence: Sentence, columns: Sequence[str]) -> str:
    """The sentence's own lines, with only the given columns changed."""
    assert sentence.rows is not None
    lines, fields = sentence.rows
    changes = [(fields.index(c), sentence.tags_or_blanks(c)) for c in columns if c in fields]
    chunks = sentence.columns.get("chunk") if "chunk" in columns and fields[-1] == "misc" else None
    if not changes and not chunks:
        raise PostaggerError(f"{sentence.path} has no {columns[0].upper()} field. Try -f tsv.")
    id_at = fields.index("id") if "id" in fields else None
    written, word = [], 0
    for line in lines:
        cells = line.split("\t")
        if line[0] != "#" and (id_at is None or cells[id_at].strip().isdigit()):
            for at, tags in changes:
                cells[at] = tags[word]
            line = "\t".join(cells)
            if chunks:
                line = _with_chunk(line, chunks[word])[:-1]
            word += 1
        written.append(line)
    return "\n".join(written) + "\n\n"


@cache
def _word_record(*fields: str) -> Any:
    return msgspec.defstruct("Word", fields, gc=False)


def as_record(sentence: Sentence, columns: Sequence[str]) -> dict[str, Any]:
    """A sentence in the shape of a `jsonl` line, ready for msgspec."""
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
        from postagger.corpus.formats.conllu import comment

        text = comment(sentence.rows, "text")
    words = list(map(_word_record(*fields), *fields.values()))
    return {"text": text or " ".join(sentence.forms), "words": words}


def json_line(value: Any) -> str:
    """Some readers end a line at these characters, which JSON may leave bare."""
    line = msgspec.json.encode(value).decode() + "\n"
    if line.isascii():
        return line
    return line.replace("\x85", r"\u0085").replace("\u2028", r"\u2028").replace("\u2029", r"\u2029")


def jsonl(sentence: Sentence, columns: Sequence[str]) -> str:
    return json_line(as_record(sentence, columns)) if sentence.forms else ""


WRITERS: dict[str, Callable[[Sentence, Sequence[str]], str]] = {
    "slash": slash,
    "conllu": conllu,
    "tsv": tsv,
    "jsonl": jsonl,
}


def finished(text: str, format: str, numbers: Iterator[int]) -> bytes:
    """What a writer gave, as bytes, with numbers for the CoNLL-U sentences that lack one."""
    if format == "conllu":
        first, *rest = text.split(_UNNUMBERED)
        text = "".join([first, *(f"# sent_id = {next(numbers)}\n{part}" for part in rest)])
    return text.encode()
