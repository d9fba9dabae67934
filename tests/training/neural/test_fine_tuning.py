import pytest

import postagger
from postagger import Sentence
from support import SAMPLE, accuracy


def test_fine_tuning_learns_new_words_and_tags_and_keeps_the_old(en, sample):
    lines = [f"We {verb} the zorp today ." for verb in ("saw", "fed", "lost", "found", "hid")]
    corpus = [
        Sentence(line.split(), {"xpos": ["PRP", "VBD", "DT", "BEAST", "NN", "."]}) for line in lines
    ]
    tuned = postagger.train(corpus * 10, from_model="en", threads=1, epochs=20)
    assert tuned.columns == en.columns
    assert next(tuned.tag("They don't like the zorp.")).tags("xpos") == [
        "PRP",
        "VBP",
        "RB",
        "VB",
        "DT",
        "BEAST",
        ".",
    ]
    assert accuracy(sample, tuned) > accuracy(sample, en) - 0.02


@pytest.mark.parametrize("kind", ["bigru", "cnn"])
def test_a_network_is_rebuilt_whole_from_its_file(kind, model_of, sample):
    rebuilt = postagger.train(
        SAMPLE, from_model=model_of(kind), epochs=1, learning_rate=1e-9, threads=1
    )
    assert accuracy(list(postagger.load(model_of(kind)).tag_words(sample)), rebuilt) > 0.99
