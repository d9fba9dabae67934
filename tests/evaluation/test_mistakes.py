import pandas as pd
import pytest

import postagger
from postagger import PostaggerError
from support import conllu, run

GOLD = conllu("I/PRON do/AUX n't/PART run/VERB ./PUNCT", "=Go/VERB on/ADV")


def test_every_error_is_listed_with_its_place(write, tmp_path):
    gold = write("gold.conllu", GOLD)
    theirs = write("theirs.txt", "I/PRON do/VERB n't/PART run/VERB ./PUNCT\n=Go/X on/ADV\n")
    run("evaluate", gold, "--predicted", theirs, "--errors", tmp_path / "e.csv")
    assert pd.read_csv(tmp_path / "e.csv", keep_default_na=False).values.tolist() == [
        [str(gold), 2, "upos", "I", "do", "n't run .", "AUX", "VERB", ""],
        [str(gold), 7, "upos", "", "'=Go", "on", "VERB", "X", ""],
    ]
    assert (
        "input too"
        in run("evaluate", write("g.csv", "x"), "--errors", tmp_path / "g.csv", status=1).stderr
    )


def test_the_list_agrees_with_the_score(sample):
    result = postagger.evaluate(sample)
    errors = [each for each in result.errors() if each.column == "upos"]
    assert 1 - len(errors) / result.words == pytest.approx(result.columns["upos"]["accuracy"])
    assert errors and all(0 < each.confidence <= 1 for each in errors)


def test_predictions_that_are_split_in_another_way_are_scored_by_f1(write):
    gold = write("gold.conllu", GOLD)
    theirs = write("theirs.txt", "I/PRON don’t/AUX run/NOUN ./PUNCT =Go/VERB on/ADV\n")
    result = postagger.evaluate(gold, predicted=theirs)
    assert result.raw["words"]["f1"] == 10 / 13 and result.raw["upos"]["f1"] == 8 / 13
    assert result.raw["sentences"]["f1"] == 0
    assert [(e.form, e.predicted) for e in result.errors()] == [
        ("do", ""),
        ("n't", ""),
        ("run", "NOUN"),
    ]
    with pytest.raises(PostaggerError, match=r"line 2: 'wa.* stands where the corpus has 'run"):
        postagger.evaluate(gold, predicted=write("t.txt", "I/PRON don't/AUX\nwalk/VERB\n"))
