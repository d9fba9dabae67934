import postagger
from support import PROSE, accuracy, conllu, pairs


def test_columns_that_a_corpus_leaves_blank_are_kept(en, sample, write):
    path = write("mine.conllu", conllu(*pairs(sample[:60])))
    tuned = postagger.train(path, from_model="en", threads=1, epochs=2)
    before = list(en.tag(PROSE))
    assert accuracy(before, tuned, "xpos") > 0.98 and accuracy(before, tuned, "feats") > 0.98
