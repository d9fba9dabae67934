import postagger
from postagger import Sentence, Word
from postagger.columns import COLUMNS
from postagger.sentence import flat_labels
from support import conllu


def test_a_word_has_a_field_for_each_column():
    [word] = Sentence(["a"], {column: [column] for column in COLUMNS})
    assert isinstance(word, Word) and [getattr(word, column) for column in COLUMNS] == [*COLUMNS]


def test_blank_features_are_a_label_only_for_a_word_that_has_tags():
    sentence = Sentence(list("abc"), {"upos": ["X", "X", "_"], "feats": ["A=B", "_", "_"]})
    assert sentence.labels("upos") == ["X", "X", None]
    assert sentence.labels("feats") == ["A=B", "_", None]


def test_a_file_whose_features_are_all_blank_has_none(write):
    write("c/a.conllu", conllu("a/X b/X").replace("X\t_\t_", "X\t_\tA=B", 1))
    pooled = postagger.read_corpus(write("c/b.conllu", conllu("c/X")).parent)
    assert flat_labels(pooled, "feats") == ["A=B", "_", None]
