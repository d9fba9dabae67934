import numpy as np
import pytest

import postagger
from postagger import Sentence
from support import SAMPLE, TINY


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


def test_vectors_can_be_built_while_training():
    tagger = postagger.train(SAMPLE, embeddings="word2vec", threads=1, **TINY)
    assert tagger.model.manifest.data.vector_coverage == 1
