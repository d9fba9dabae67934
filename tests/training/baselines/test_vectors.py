import numpy as np
import pytest

import postagger
from postagger import Sentence
from support import accuracy, train

KINDS = ["nb", "logreg", "svm", "perceptron", "knn"]


@pytest.mark.parametrize("kind", KINDS)
def test_an_unseen_word_and_its_neighbour_gain_from_its_vector(kind, write):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcdefgh"), 7)) for _ in range(700)]
    rows = (
        f"{w} {rng.normal(n % 2, 0.1):.3f} {rng.normal(0, 0.1):.3f}\n" for n, w in enumerate(words)
    )
    vectors, tags = write("v.vec", "".join(rows)), [["DET", "NOUN"], ["PRON", "VERB"]]
    corpus = [Sentence(["that", w], {"upos": tags[n % 2]}) for n, w in enumerate(words)]
    tagger = train(corpus[:600], kind=kind, embeddings=vectors)
    vectors.unlink()
    assert accuracy(corpus[600:], postagger.Tagger(tagger.model)) > 0.9
    assert accuracy(corpus[600:], train(corpus[:600], kind=kind)) < 0.7


@pytest.mark.parametrize("kind", ["svm", "knn"])
def test_piece_vectors_do_not_depend_on_the_batch_or_the_columns(kind, tiny_encoder, sample):
    tagger = train(sample[:100], kind=kind, embeddings=f"hf:{tiny_encoder}")
    words = [each.forms for each in sample[100:130]]
    together = [(each.tags(), each.confidence) for each in tagger.tag_words(words)]
    alone = tagger.with_columns(["upos"])
    assert [(s.tags(), s.confidence) for w in words for s in alone.tag_words([w])] == together
    assert accuracy(sample[100:], tagger) > 0.7
