import gzip
import pickle
import tracemalloc

import numpy as np
import pytest
from conftest import ROOT, SAMPLE, TINY, run
from hypothesis import given
from hypothesis import strategies as st

import postagger
from postagger import PostaggerError, Sentence
from postagger.embeddings.reading import read_vectors

TABLE = {
    "king": [1, 1, 0],
    "man": [1, 0, 0],
    "woman": [0, 0, 1],
    "queen": [0, 1, 1],
    "été": [1, -2, 0.5],
}
GLOVE = "".join(f"{word} {' '.join(f'{x:.2f}' for x in row)}\n" for word, row in TABLE.items())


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


def test_a_key_cut_in_mid_character_is_skipped_and_counted(write, caplog):
    assert read_vectors(write("v", binary({b"caf\xc3": [1, 2, 3], b"tea": [4, 5, 6]}))).words == [
        "tea"
    ]
    assert "skipped 1 keys" in caplog.text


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


@pytest.mark.parametrize("tuned", [False, True])
def test_a_word_outside_the_corpus_gains_from_its_vector(tuned, write, caplog):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefgh"), 6)) for _ in range(300)]
    tags = ["NOUN", "VERB"] * 150
    rows = (
        f"{w} {rng.normal(n % 2, 0.1):.3f} {rng.normal(0, 0.1):.3f}\n" for n, w in enumerate(words)
    )
    vectors = write("lower.vec", "".join(rows))
    corpus = [Sentence([w.title()], {"upos": [tag]}) for w, tag in zip(words, tags, strict=True)]
    with caplog.at_level("INFO"):
        options = TINY | {"epochs": 20, "max_vectors": 280, "tune_embeddings": tuned}
        tagger = postagger.train(corpus[:200], embeddings=vectors, threads=1, **options)
    vectors.unlink()
    assert "cover 100.0%" in caplog.text
    assert postagger.evaluate(corpus[200:280], tagger).columns["upos"]["accuracy"] > 0.95
    assert words[279] in tagger.model.words("words") and words[290] not in tagger.model.words(
        "words"
    )


@pytest.mark.parametrize(
    ("source", "name", "options"),
    [
        (ROOT / "data/sample.txt", "v.vec.gz", ["--cbow"]),
        (SAMPLE, "v.bin", []),
        (SAMPLE, "f.bin", ["--method=fasttext"]),
    ],
)
def test_trained_vectors_read_back(source, name, options, tmp_path):
    run("embed", "train", source, "-o", tmp_path / name, "--size=8", *options)
    words, matrix = read_vectors(tmp_path / name)
    assert {"the", "ferry", "."} <= set(words) and "NOUN" not in words and matrix.shape[1] == 8


def test_vectors_can_be_built_while_training():
    tagger = postagger.train(SAMPLE, embeddings="word2vec", threads=1, **TINY)
    assert tagger.model.manifest.data["vector_coverage"] == 1


def test_neighbours_analogies_and_plots(write, tmp_path):
    path = write("v", GLOVE + "$x^$<b> 1 1 1\n")
    assert run("embed", "analogy", path, "King - man + woman").stdout.startswith("queen\t")
    assert "creek\t" in run("embed", "neighbors", "en", "river", "-n", 30).stdout.lower()
    assert "no vector for 'emperor'" in run("embed", "neighbors", path, "emperor", status=1).stderr
    run(
        "embed",
        "plot",
        path,
        "king",
        "man",
        "$x^$<b>",
        "-o",
        tmp_path / "w.svg",
        "--method=pca",
        "--corpus",
        SAMPLE,
    )
    assert all(
        text in (tmp_path / "w.svg").read_text() for text in (">king<", "$x^$&lt;b&gt;", "NOUN")
    )
    run("embed", "plot", "en", "-n", 20, "-o", tmp_path / "w.png")
    assert (tmp_path / "w.png").read_bytes().startswith(b"\x89PNG")
