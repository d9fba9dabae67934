import json

import pytest

import postagger
from postagger import PostaggerError
from support import SAMPLE, conllu, run


def test_scores_worked_out_by_hand(write):
    model = postagger.train(
        write("train", conllu("a/DET run/NOUN", "a/DET run/NOUN", "dogs/NOUN run/VERB")),
        kind="most-frequent",
        holdout=0,
    )
    gold = write("gold", conllu("a/DET run/NOUN", "cats/NOUN run/VERB oh/INTJ x/_"))
    scores = postagger.evaluate(gold, model).columns["upos"]
    assert (scores["accuracy"], scores["words"], scores["sentence_accuracy"]) == (3 / 5, 5, 1 / 2)
    assert (scores["unseen_accuracy"], scores["unseen_words"]) == (1 / 2, 2)
    assert (scores["ambiguous_accuracy"], scores["ambiguous_words"]) == (1 / 2, 2)
    assert scores["tags"]["NOUN"] == {"precision": 1 / 2, "recall": 1, "f1": 2 / 3, "support": 2}
    assert scores["macro_f1"] == pytest.approx((1 + 2 / 3) / 4)
    assert {"gold": "INTJ", "predicted": "NOUN", "count": 1} in scores["confusions"]


def test_scoring_a_model_on_its_training_data_is_called_out(sample, caplog):
    tagger = postagger.train(sample[:100], kind="most-frequent")
    postagger.evaluate(sample[100:], tagger)
    assert "trained on these" not in caplog.text
    postagger.evaluate(sample[:100], tagger)
    assert "seems to have been trained on these sentences" in caplog.text


def test_predictions_and_chunk_spans(write):
    gold = write("gold", "a DT B-NP\ncat NN I-NP\nsat VB B-VP\n\n")
    given = write("given", "a DT B-NP\ncat NN B-NP\nsat RB B-VP\n\n")
    columns = json.loads(run("evaluate", gold, "--predicted", given, "--json").stdout)["columns"]
    assert columns["xpos"]["accuracy"] == 2 / 3
    assert (columns["chunk"]["span_precision"], columns["chunk"]["span_recall"]) == (1 / 3, 1 / 2)
    with pytest.raises(PostaggerError, match="other, line 2: 'dogsat' stands where"):
        postagger.evaluate(gold, predicted=write("other", "a DT\ndog NN\nsat VB\n"))
    with pytest.raises(PostaggerError, match="2 words"):
        postagger.evaluate(gold, predicted=write("short", "a DT\ncat NN\n"))


def test_the_column_is_chosen_by_its_tags(write, en):
    assert list(postagger.evaluate(write("penn", "Dogs/NNS bark/VBP ./."), en).columns) == ["xpos"]
    with pytest.raises(PostaggerError, match=r"(?s)different tags.*subst.*NOUN"):
        postagger.evaluate(write("other", "Dogs/subst bark/fin ./interp"), en)


def test_the_summary_fits_a_screen_and_full_lists_every_tag(model_of):
    short, full = (
        run("evaluate", SAMPLE, "-m", model_of("hmm"), *f).stdout for f in ([], ["--full"])
    )
    assert len(short.splitlines()) < 35 and "Worst tags" in short and "Accuracy" in short
    tags = {tag for each in postagger.read_corpus(SAMPLE) for tag in each.tags("xpos")}
    assert tags <= set(full.split()) and not tags <= set(short.split())
