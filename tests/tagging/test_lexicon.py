import json

import pytest

import postagger
from support import run


def test_a_lexicon_restricts_the_choice(write):
    lexicon = write("terms.txt", "# our terms\nrun\tNOUN\nFast X INTJ NNP\n")
    line = run(
        "tag", "--text", "They Run fast", "--lexicon", lexicon, "-f", "jsonl", "--top-k", 2
    ).stdout
    words = json.loads(line)["words"]
    assert [word["upos"] for word in words[:2]] == ["PRON", "NOUN"] and words[2]["upos"] not in (
        "X",
        "INTJ",
    )
    assert words[1]["alternatives"] == [["NOUN", 1]]
    bad = write("bad.txt", "ok NOUN\nrun NUON\n")
    assert "line 2: the model has no tag 'NUON'" in run("tag", "--lexicon", bad, status=1).stderr


@pytest.mark.parametrize("tag", ["NOUN", "NNS"])
def test_a_tag_in_one_column_binds_the_others(tag, lemma_model):
    for column, expected in (("upos", "NOUN"), ("xpos", "NNS"), ("lemma", "leaf")):
        tagger = postagger.load(lemma_model, [column], {"leaves": [tag]})
        assert next(tagger.tag("Ann leaves.")).tags()[1] == expected


@pytest.mark.parametrize(
    "lines",
    [
        "leaves NOUN lemma=foliage\nleaves VBZ lemma=go away\nmice lemma=rat",
        "Word\tTag\tLemma\r\nleaves\tNOUN\tfoliage\r\nleaves\tVERB\tgo away\r\nmice\t\trat\r\n",
        "leaves,NOUN,lemma=foliage\nleaves,VERB,lemma=go away\nmice,lemma=rat,",
        'word;lemma;count;pos\nleaves;foliage;3;NOUN\nleaves;"go away";1;VERB\nmice;rat',
    ],
)
def test_a_line_may_give_the_lemma_for_its_tags(lines, lemma_model, write):
    tagger = postagger.load(lemma_model, ["lemma"], write("terms.txt", lines))
    tagged = tagger.tag("The leaves fall. Ann leaves. The Mice went.")
    assert [each.tags()[1] for each in tagged] == ["foliage", "go away", "rat"]


@pytest.mark.parametrize("line", ["run\tNOUN\tVREB", "run lemma=run NOUN", "run NOUN lemma="])
def test_a_mistyped_tag_is_not_taken_for_a_lemma(line, lemma_model, write):
    with pytest.raises(postagger.PostaggerError, match=r"line 1: .*lemma=leaf"):
        postagger.load(lemma_model, lexicon=write("terms.txt", line))
