"""Word vectors from word2vec, GloVe and fastText files, and from models. Nothing is unpickled.

gensim's word2vec loader is not used: it takes NaN and short rows, stops at a key with a space,
and holds every row of a file in memory.
"""

import codecs
import re
import struct
from collections.abc import Callable, Collection, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from postagger.embeddings.fasttext import FASTTEXT_MAGIC, not_a_model, whole_model
from postagger.errors import PostaggerError, error_at, quoted
from postagger.forms import fold_case, plain_form
from postagger.io.inputs import PathLike, Source, read_lines
from postagger.io.notices import log
from postagger.model.catalogue import names_a_model
from postagger.model.file import open_model
from postagger.model.vectors import word_embeddings

LARGEST_WIDTH = 10_000
# What `surrogateescape` makes of a byte that is not UTF-8.
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_HEADER = re.compile(r"\s*(\d{1,12})[ \t]+(\d{1,6})\s*")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|nan|-?inf", re.IGNORECASE)
_NOT_VECTORS = (
    (rb"\x80[\x02-\x05]", "a pickle, which could run code. Save it with save_word2vec_format"),
    (rb"(?i)\s*<(!doctype|html|\?xml|head)", "a web page. The download probably failed"),
    (rb"PK\x03\x04", "a zip file. Unpack it, and give one of its files"),
    (rb"version https://git-lfs", "a Git LFS pointer. Fetch the file that it points to"),
)


class Vectors(NamedTuple):
    words: list[str]
    matrix: np.ndarray


# A key, its row number or line, and a function that parses its vector if that is wanted.
_Rows = Iterator[tuple[str, int, Callable[[], np.ndarray]]]


def _model_vectors(path: PathLike, limit: int | None, wanted: Collection[str]) -> Vectors:
    """A model knows its rare words only by their hashes, so those are left out."""
    words, matrix = word_embeddings(open_model(path))
    named = [row for row, word in enumerate(words) if word]
    rows = named[:limit]
    rows += [row for row in named[len(rows) :] if fold_case(words[row]) in wanted]
    if not rows:
        raise PostaggerError(f"{path} was trained on too little text to list any word.")
    return Vectors([words[row] for row in rows], matrix[rows])


def read_vectors(path: PathLike, limit: int | None = None, wanted: Collection[str] = ()) -> Vectors:
    """The first `limit` rows, and later ones whose keys in lower case are `wanted`."""
    if names_a_model(path):
        return _model_vectors(path, limit, wanted)
    source = Source.of(path)
    kept: dict[str, None] = {}
    values = bytearray()
    for key, place, parse in _with_whole_keys(source, _rows(source)):
        room = limit is None or len(kept) < limit
        if key not in kept and (room or fold_case(plain_form(key)) in wanted):
            try:
                with np.errstate(over="ignore"):
                    vector = parse()
            except ValueError:
                vector = np.array([np.nan])
            if not np.isfinite(vector).all():
                raise error_at(
                    source.name, place, f"the vector of {quoted(key)} is not all numbers."
                )
            kept[key] = None
            values += vector.tobytes()
    if not kept:
        raise PostaggerError(f"{source.name} holds no vectors.")
    return Vectors(list(kept), np.frombuffer(values, np.float32).reshape(len(kept), -1))


def check_vectors(path: PathLike) -> None:
    """Refuse a file that is missing or plainly of another sort. No row is read."""
    if not names_a_model(path):
        _rows(Source.of(path))


def _with_whole_keys(source: Source, rows: _Rows) -> _Rows:
    """Skip and count the keys that hold bad bytes, unless the file is in another encoding.

    In Latin-1, `café` looks like a key that was cut. But a file with several such keys, and not
    one whole character beyond ASCII, was never UTF-8.
    """
    skipped, first_place, has_utf8 = 0, 0, False
    for row in rows:
        key, place, _ = row
        if not key.isascii():
            bad = _BAD_BYTE.search(key)
            has_utf8 = has_utf8 or not key[: bad.start() if bad else None].isascii()
            if bad:
                skipped, first_place = skipped + 1, first_place or place
                continue
        yield row
    if skipped > 1 and not has_utf8:
        raise _not_utf8(source, first_place)
    if skipped:
        log.warning(
            "%s: skipped %d keys that are cut in mid-character, the first on line %d.",
            *(source.name, skipped, first_place),
        )


def _is_utf8_but_for_its_end(key: str) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(key.encode(errors="surrogateescape"))
    except UnicodeError:
        return False
    return True


def _rows(source: Source) -> _Rows:
    with source.open() as stream:
        head = stream.read(8192)
    for signature, what in _NOT_VECTORS:
        if re.match(signature, head):
            raise PostaggerError(f"{source.name} is not a vector file, but {what}.")
    if head.startswith(FASTTEXT_MAGIC):
        return _fasttext_rows(source)
    first, _, rest = head.partition(b"\n")
    header = _HEADER.fullmatch(first.decode("latin-1"))
    in_text = re.search(rb"([ \t][-+.\deE]+){2}\s*$", rest.partition(b"\n")[0])
    if header and not in_text and re.search(rb" [^\n]*[^\t-\r -~]", rest[:400]):
        return _binary_rows(source, int(header[1]), int(header[2]))
    return _text_rows(source)


def _text_rows(source: Source) -> _Rows:
    escaped = read_lines(source, errors="surrogateescape")
    stripped = (line.replace("\t", " ").rstrip(" ") for line in escaped)
    lines = (item for item in enumerate(stripped, 1) if item[1])
    sample = list(islice(lines, 20))
    if sample and (header := _HEADER.fullmatch(sample[0][1])):
        promised, width = int(header[1]), int(header[2])
        del sample[0]
    else:
        widths = [sum(map(bool, map(_NUMBER.fullmatch, line.split(" ")[1:]))) for _, line in sample]
        promised, width = None, max(widths, key=widths.count, default=1)
    _check_width(source, width)
    found = 0
    for number, line in chain(sample, lines):
        spare = line.count(" ") - width
        *parts, numbers = line.split(" ", max(spare, 0) + 1)
        if spare < 0 or (spare and "." in parts[-1] and _NUMBER.fullmatch(parts[-1])):
            problem = f"expected a word and {width} numbers, found {width + spare}."
            raise error_at(source.name, number, problem)
        key = " ".join(parts)
        if not (key.isascii() or _is_utf8_but_for_its_end(key)):
            raise _not_utf8(source, number)
        found += 1
        yield key, number, lambda: np.array(numbers.split(" "), np.float32)  # noqa: B023
    if promised not in (None, found):
        raise _wrong_count(source, promised, f"{found:,}")


def _binary_rows(source: Source, promised: int, width: int) -> _Rows:
    _check_width(source, width)
    size = 4 * width
    with source.open() as stream:
        stream.readline()
        buffer, at = b"", 0
        for number in range(1, promised + 1):
            if len(buffer) - at < size + 4096:
                buffer, at = buffer[at:] + stream.read(1 << 20), 0
            space = buffer.find(b" ", at)
            if space < 0 or space + 1 + size > len(buffer):
                raise _wrong_count(source, promised, f"{number - 1:,}")
            key, at = buffer[at:space].lstrip(b"\n"), space + 1 + size
            word = key.decode(errors="surrogateescape")
            yield word, number + 1, lambda: np.frombuffer(buffer, "<f4", width, at - size)  # noqa: B023
        if (buffer[at:] + stream.read(100)).strip():
            raise _wrong_count(source, promised, "more")


def _fasttext_rows(source: Source) -> _Rows:
    from gensim.models.fasttext import load_facebook_vectors

    try:
        with whole_model(source) as path:
            vectors = load_facebook_vectors(str(path))
    except AssertionError, EOFError, MemoryError, NotImplementedError, ValueError, struct.error:
        raise not_a_model(source) from None
    for number, (word, vector) in enumerate(
        zip(vectors.index_to_key, vectors.vectors, strict=True)
    ):
        yield word, number + 1, vector.copy


def _check_width(source: Source, width: int) -> None:
    if not 0 < width <= LARGEST_WIDTH:
        raise PostaggerError(
            f"{source.name} is not a vector file. Each line needs a word, then from 1 to "
            f"{LARGEST_WIDTH:,} numbers."
        )


def _not_utf8(source: Source, line: int) -> PostaggerError:
    return error_at(source.name, line, "this word is not UTF-8. Save the vectors as UTF-8.")


def _wrong_count(source: Source, promised: int | None, found: str) -> PostaggerError:
    problem = f"the header promises {promised:,} vectors, but there are {found}. Is the file whole?"
    return error_at(source.name, 1, problem)
