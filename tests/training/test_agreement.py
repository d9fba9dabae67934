import postagger
from postagger import Sentence


def pairs_of(tagger):
    tags, agreement = tagger.tagsets, tagger.model.manifest.agreement["xpos"]
    return {(tags["upos"][u], tags["xpos"][x]) for u, x in agreement.combinations}


def test_a_slip_in_the_corpus_is_no_combination():
    corpus = [Sentence(["tea", "is"], {"upos": ["NOUN", "VERB"], "xpos": ["NN", "VBZ"]})] * 900
    corpus.append(Sentence(["runs"], {"upos": ["NOUN"], "xpos": ["VBZ"]}))
    assert pairs_of(postagger.train(corpus, kind="nb", holdout=0)) == {
        ("NOUN", "NN"),
        ("VERB", "VBZ"),
    }


def test_columns_from_different_corpora_are_matched_by_the_model():
    coarse = [Sentence(["tea", "is"], {"upos": ["NOUN", "VERB"]})] * 5
    fine = [Sentence(["tea", "is"], {"xpos": ["NN", "VBZ"]})] * 5
    assert pairs_of(postagger.train([coarse, fine], kind="nb")) == {("NOUN", "NN"), ("VERB", "VBZ")}
