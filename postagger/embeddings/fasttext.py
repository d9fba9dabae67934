"""Making a fastText `.bin` safe to hand to gensim.

gensim loops for ever on a file that ends inside its vocabulary, and takes the matrix of a `.bz2`
or `.xz` file from its packed bytes.
"""

import mmap
import shutil
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from postagger.errors import PostaggerError
from postagger.io.inputs import Source

FASTTEXT_MAGIC = struct.pack("<i", 793712314)
# After the training settings: the number of entries, three more counts, and of pruned n-grams.
_HEADER = struct.Struct("<64x i 16x q")
_AFTER_WORD = struct.calcsize("<x q b")  # a NUL, the word's count and its type
_PRUNED = struct.calcsize("<2i")
_MATRIX = struct.Struct("<x 2Q")  # whether it is quantised, then its rows and columns


@contextmanager
def whole_model(source: Source) -> Iterator[Path]:
    """The path of the model, unpacked and known to hold all that its headers promise."""
    with _unpacked(source) as path:
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
            if not _is_whole(data):
                raise not_a_model(source)
        yield path


def not_a_model(source: Source) -> PostaggerError:
    return PostaggerError(
        f"{source.name} is cut short, or is not a fastText model of word vectors. "
        "Download it again, or give its .vec file."
    )


@contextmanager
def _unpacked(source: Source) -> Iterator[Path]:
    with open(source.name, "rb") as file:
        packed = file.read(len(FASTTEXT_MAGIC)) != FASTTEXT_MAGIC
    if not packed:
        yield Path(source.name)
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.bin")
        with source.open() as stream, path.open("wb") as copy:
            shutil.copyfileobj(stream, copy)
        yield path


def _is_whole(data: mmap.mmap) -> bool:
    """Whether the vocabulary, the input matrix and the output matrix all end inside the file."""
    try:
        entries, pruned = _HEADER.unpack_from(data)
        at = _HEADER.size
        for _ in range(entries):
            if (end := data.find(b"\0", at)) < 0:
                return False
            at = end + _AFTER_WORD
        at += max(pruned, 0) * _PRUNED
        for _ in range(2):
            rows, columns = _MATRIX.unpack_from(data, at)
            at += _MATRIX.size + 4 * rows * columns
    except struct.error, OverflowError:
        return False
    return at <= len(data)
