import numpy as np
import pytest

import postagger


@pytest.mark.parametrize("kind", ["rnn", "lstm", "gru"])
def test_only_a_bidirectional_kind_sees_to_its_right(kind, model_of):
    sentences = [
        postagger.Sentence(f"We watch {end}".split()) for end in ("the birds", "is broken now")
    ]
    for name, ignores in ((kind, True), (f"bi{kind}", False)):
        first, second = (postagger.load(model_of(name)).scores([s])["upos"][:2] for s in sentences)
        assert np.array_equal(first, second) == ignores
