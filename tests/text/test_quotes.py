import postagger
from support import pairs


def test_a_penn_corpus_teaches_its_own_splitting_and_quotes(write):
    line = (
        "``/`` Acme/NNP Co./NNP does/VBZ n't/RB sell/VB ''/'' -LRB-/-LRB- yet/RB -RRB-/-RRB- ./.\n"
    )
    tagger = postagger.train(write("c.pos", line * 3), kind="most-frequent", holdout=0)
    assert pairs(tagger.tag('Acme Co. (yet) "doesn\'t" “sell”.')) == [
        "Acme/NNP Co./NNP (/-LRB- yet/RB )/-RRB- \"/`` does/VBZ n't/RB \"/'' “/`` sell/VB ”/'' ./."
    ]
