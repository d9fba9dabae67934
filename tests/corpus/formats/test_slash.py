from postagger import read_corpus
from support import pairs


def test_slash_and_tree_escapes(write):
    (sentence,) = read_corpus(
        write("s", r"3\/4/CD his/her/PRP$ //SYM -LRB-/-LRB- cut/VBN|JJ x/NN|UTR")
    )
    assert sentence.forms == ["3/4", "his/her", "/", "(", "cut", "x"]
    assert sentence.tags() == ["CD", "PRP$", "SYM", "-LRB-", "VBN", "NN|UTR"]
    assert pairs(read_corpus(write("t", r"((X (-LRB- -LRB-) (CD 1\/2)))"))) == ["(/-LRB- 1/2/CD"]
