import bz2
import gzip
import lzma
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from postagger import PostaggerError
from postagger.embeddings.reading import read_vectors
from support import GLOVE, TABLE


def binary(table, count=None):
    rows = (key + b" " + np.array(row, "<f4").tobytes() + b"\n" for key, row in table.items())
    return f"{count or len(table)} 3\n".encode() + b"".join(rows)


BINARY = binary({word.encode(): row for word, row in TABLE.items()})


@pytest.mark.parametrize(
    "content",
    [
        GLOVE,
        "5 3\n" + GLOVE.replace("\n", " \r\n") + "\n",
        BINARY,
        gzip.compress(BINARY),
        GLOVE + "man 9 9 9\n",
        GLOVE.encode("utf-16"),
    ],
    ids=["glove", "word2vec", "binary", "gzip", "repeated key", "utf-16"],
)
def test_formats_load_with_no_flag(content, write):
    words, matrix = read_vectors(write("vectors", content))
    assert dict(zip(words, matrix.tolist(), strict=True)) == TABLE


def test_a_key_with_spaces_shifts_nothing(write):
    words, matrix = read_vectors(write("v", ". . . 7 8 9\n" + GLOVE))
    assert (words[:2], matrix[:2].tolist()) == ([". . .", "king"], [[7, 8, 9], [1, 1, 0]])


def text(table):
    return b"".join(key + b" %.1f %.1f %.1f\n" % tuple(row) for key, row in table.items())


@pytest.mark.parametrize("layout", [binary, text])
@pytest.mark.parametrize("cut", [[b"caf\xc3"], ["чай".encode()[:-1], "お茶".encode()[:-1]]])
def test_a_key_cut_in_mid_character_is_skipped_and_counted(layout, cut, write, caplog):
    table = {key: [1, 2, 3] for key in cut} | {b"tea": [4, 5, 6]}
    words, matrix = read_vectors(write("v", layout(table)))
    assert (words, matrix.tolist()) == (["tea"], [[4, 5, 6]])
    assert f"skipped {len(cut)} keys" in caplog.text


@pytest.mark.parametrize("layout", [binary, text])
@pytest.mark.parametrize(
    ("words", "encoding"),
    [("tea été Straße", "cp1252"), ("tea café città", "cp1252"), ("tea чай кофе", "cp1251")],
)
def test_a_file_in_another_encoding_is_refused(layout, words, encoding, write):
    table = {word.encode(encoding): [1, 2, 3] for word in words.split()}
    with pytest.raises(PostaggerError, match=r"v, line [23]: .*Save the vectors as UTF-8"):
        read_vectors(write("v", layout(table)))


@pytest.fixture(scope="module")
def fasttext(tmp_path_factory):
    """The bytes of a small model, and its vectors."""
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([list(TABLE)], vector_size=2, min_count=1, bucket=4, workers=1)
    save_facebook_model(model, str(path := tmp_path_factory.mktemp("fasttext") / "f.bin"))
    return path.read_bytes(), model.wv


@pytest.mark.parametrize(
    ("name", "pack"),
    [("f.bin", bytes), ("f.bin", gzip.compress), ("f.bz2", bz2.compress), ("f.xz", lzma.compress)],
)
def test_a_fasttext_model_is_read_however_it_is_packed(name, pack, fasttext, write):
    content, vectors = fasttext
    words, matrix = read_vectors(write(name, pack(content)))
    assert set(words) == set(TABLE) and np.allclose(matrix, vectors[words])


@pytest.mark.parametrize(("name", "pack"), [("f.bin", bytes), ("f.bin.gz", gzip.compress)])
def test_a_fasttext_model_cut_anywhere_is_refused(name, pack, fasttext, write):
    content, _ = fasttext
    for length in range(4, len(content)):
        with pytest.raises(PostaggerError, match=f"{name} is cut short"):
            read_vectors(write(name, pack(content[:length])))
    with pytest.raises(PostaggerError, match="cut short"):
        read_vectors(write(name, pack(content)[:-20]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (GLOVE + "short 1\n", "line 6: expected a word and 3 numbers, found 1"),
        (GLOVE + "long 0.1 0.2 0.3 0.4\n", "line 6: expected a word and 3 numbers, found 4"),
        (GLOVE + "bad 1 nan 2\n", "line 6: .*not all numbers"),
        ("6 3\n" + GLOVE, "promises 6 vectors, but there are 5"),
        (BINARY[:-8], "promises 5 vectors, but there are 4"),
        ("<!DOCTYPE html>\n<p>404", "web page"),
        (pickle.dumps(TABLE), "pickle"),
        ("Just a few words.\n", "not a vector file"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_vectors_are_refused(content, message, write):
    with pytest.raises(PostaggerError, match=message):
        read_vectors(write("v", content))


@given(
    st.sampled_from([GLOVE.encode(), b"5 3\n" + GLOVE.encode(), BINARY]),
    st.integers(0, 110),
    st.binary(max_size=5),
    st.integers(0, 9),
)
def test_mangled_vectors_raise_only_our_errors(tmp_path, content, at, inserted, removed):
    (path := tmp_path / "mangled").write_bytes(content[:at] + inserted + content[at + removed :])
    try:
        words, matrix = read_vectors(path)
    except PostaggerError as error:
        assert "mangled" in str(error)
    else:
        assert len(words) == len(matrix) and np.isfinite(matrix).all()


def test_memory_follows_the_rows_kept(write):
    path = write("v", "".join(f"w{n}{' 0.5' * 100}\n" for n in range(50_000)))
    tracemalloc.start()
    words = read_vectors(path, limit=2, wanted={"w49999"}).words
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert words == ["w0", "w1", "w49999"]
    assert peak < path.stat().st_size / 4
