import numpy as np
import pytest

from postagger.embeddings.reading import read_vectors
from support import ROOT, SAMPLE, run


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


def test_the_vectors_of_a_small_text_do_not_all_point_one_way(tmp_path):
    run("embed", "train", SAMPLE, "-o", tmp_path / "v.vec", "--size=24")
    words, matrix = read_vectors(tmp_path / "v.vec")
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    cosines = matrix @ matrix.T - 2 * np.eye(len(words))
    assert np.median(cosines.max(1)) < 0.95
